"""The test form in Qt 5 and Qt 6. tests/support/toolkits.py describes it."""

import importlib
import os

from applog import logger
from form_common import COUNTRIES, SIZES, options, titles

if not options.decorations:
    os.environ["QT_WAYLAND_DISABLE_WINDOWDECORATION"] = "1"
Core, Gui, Ui = (
    importlib.import_module(f"PyQt{options.version}.Qt{it}") for it in ("Core", "Gui", "Widgets")
)


def row_of(*widgets):
    made = Ui.QHBoxLayout()
    for widget in widgets:
        made.addWidget(widget)
    return made


class Form(Ui.QMainWindow):
    def __init__(self, title):
        super().__init__(windowTitle=title)
        self.log = logger(options.log, window=title)
        self.setCentralWidget(Ui.QWidget())
        self.form = Ui.QFormLayout(self.centralWidget())
        self.status = Ui.QLabel("Not submitted")
        self.texts()
        self.choices()
        self.buttons()
        if options.rows:
            self.long_list()
        self.form.addRow(self.status)
        menu = self.menuBar().addMenu("Actions")
        for text in ("Archive", "Duplicate"):
            menu.addAction(text).triggered.connect(lambda _, text=text: self.log("click", text))
        self.resize(480, 620)
        self.show()
        self.windowHandle().installEventFilter(self)
        self.log("ready", title)

    def eventFilter(self, watched, event):
        if event.type() == Core.QEvent.Type.MouseButtonPress:
            self.log("press", "window", [event.pos().x(), event.pos().y()])
        return False

    def closeEvent(self, event):
        self.log("closed", "window")

    def entry(self, text):
        made = Ui.QLineEdit()
        made.textChanged.connect(lambda value: self.log("change", text, value))
        made.returnPressed.connect(lambda: self.log("enter", text, made.text()))
        return made

    def button(self, text, then=None):
        made = Ui.QPushButton(text)
        made.clicked.connect(lambda: (self.log("click", text), then and then()))
        return made

    def texts(self):
        entries = {text: self.entry(text) for text in ("Name", "Email", "Password", "Digits")}
        entries["Password"].setEchoMode(Ui.QLineEdit.EchoMode.Password)
        entries["Digits"].setValidator(
            Gui.QRegularExpressionValidator(Core.QRegularExpression("[0-9]*"), self)
        )
        for text, entry in entries.items():
            self.form.addRow(text, entry)
        notes = Ui.QPlainTextEdit(maximumHeight=70)
        # toPlainText would turn a no-break space into a space.
        notes.textChanged.connect(
            lambda: self.log("change", "Notes", notes.document().toRawText().replace("\u2029", "\n"))
        )
        self.form.addRow("Notes", notes)

    def choices(self):
        check = Ui.QCheckBox("Subscribe")
        check.toggled.connect(lambda on: self.log("change", "Subscribe", on))
        self.form.addRow(check)
        radios = [Ui.QRadioButton(size, checked=size == SIZES[0]) for size in SIZES]
        for radio, size in zip(radios, SIZES, strict=True):
            radio.toggled.connect(lambda on, size=size: on and self.log("change", "Size", size))
        self.form.addRow(row_of(*radios))
        combo = Ui.QComboBox()
        combo.addItems(COUNTRIES)
        combo.currentTextChanged.connect(lambda value: self.log("change", "Country", value))
        self.form.addRow("Country", combo)
        for text, made in (
            ("Volume", Ui.QSlider(Core.Qt.Orientation.Horizontal)),
            ("Quantity", Ui.QSpinBox()),
        ):
            made.setRange(0, 100)
            made.setValue(1)
            made.valueChanged.connect(lambda value, text=text: self.log("change", text, value))
            self.form.addRow(text, made)

    def buttons(self):
        tiny = Ui.QPushButton(accessibleName="Tiny", styleSheet="background: red; border: 0")
        tiny.setFixedSize(10, 10)
        tiny.clicked.connect(lambda: self.log("click", "Tiny"))
        submit = self.button("Submit", lambda: self.status.setText("Submitted"))
        disabled = self.button("Disabled")
        disabled.setEnabled(False)
        self.form.addRow(row_of(tiny, submit, self.button("Open dialog", self.dialog), disabled))
        tall = Ui.QWidget()
        column = Ui.QVBoxLayout(tall)
        column.addSpacing(900)
        column.addWidget(self.button("Far away"))
        area = Ui.QScrollArea(maximumHeight=70, widgetResizable=True)
        area.setWidget(tall)
        self.form.addRow(area)

    def long_list(self):
        rows = Ui.QListWidget(maximumHeight=100, uniformItemSizes=True)
        rows.addItems(f"Row {number}" for number in range(1, options.rows + 1))
        rows.currentTextChanged.connect(lambda value: self.log("change", "Rows", value))
        self.form.addRow("Rows", rows)
        self.form.addRow(self.button("Remove first", lambda: rows.takeItem(0)))

    def dialog(self):
        dialog = Ui.QDialog(self, windowTitle="Confirm", modal=True)
        form = Ui.QFormLayout(dialog)
        form.addRow("Reason", self.entry("Reason"))
        form.addRow(row_of(self.button("OK", dialog.accept), self.button("Cancel", dialog.reject)))
        dialog.show()


app = Ui.QApplication([options.app_id])
app.setDesktopFileName(options.app_id)
forms = [Form(title) for title in titles()]
app.exec()
