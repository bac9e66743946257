"""What apps say about their windows over AT-SPI, and the requests of the atspi worker."""

import re
from typing import ClassVar, Literal

from .compositor import Window
from .geometry import Rect
from .messages import Answer, M, Message, Model, Request

# How much of a window is read: what is in view; also what is scrolled away; also every row of long lists.
Scope = Literal["showing", "all", "every_row"]

# A process that has one of these libraries mapped can join the accessibility bus.
TOOLKITS = re.compile(rb"libatspi|libgtk-4|libQt\dGui")

MENU_ITEMS = frozenset({"menu_item", "check_menu_item", "radio_menu_item"})
ENTRIES = frozenset({"entry", "text", "password_text", "editbar"})
TOGGLES = frozenset(
    {"check_box", "check_menu_item", "toggle_button", "switch", "radio_button", "radio_menu_item"}
)
BUTTONS = frozenset({"push_button", "toggle_button", "push_button_menu"})


class Place(Model):
    """A compositor's window, with all that helps to find it among its app's frames."""

    window: Window
    siblings: list[Window]  # the other windows of its process
    focused: int | None
    scale: float


class Node(Model):
    address: str  # bus name and object path
    role: str
    name: str = ""  # its own, else its label's
    value: str | None = None  # never a password's
    states: tuple[str, ...] = ()
    depth: int = 0
    # A caption is text that already serves as the name of a control.
    kind: Literal["control", "group", "text", "caption"] = "control"
    record: str = ""  # a digest of the row it lies in, which tells a reused row from its former self
    unread: int = 0  # children left out of a long list
    actions: tuple[str, ...] = ()  # only when asked for
    box: Rect | None = None  # only when asked for; logical pixels from the window's corner


class Tree(Message):
    nodes: list[Node] = []
    cut: bool = False  # time ran out
    crowded: bool = False  # a long list may have more rows in view than were read
    version: str = ""  # stays the same only while the content does
    loading: bool = False  # a browser has no page yet
    unchanged: bool = False  # since the version asked about; `nodes` is then empty


class Detail(Message):
    node: Node
    web: bool = False
    actions: list[str] = []  # all of them, by index
    click: int | None = None  # the index of the action that does what a click does
    needs_input: bool = False  # its action may open a popup or a dialog, which goes well only on real input
    settable: bool = False  # it takes text without the keyboard
    range: tuple[float, float] | None = None
    number: float | None = None
    extents: Rect | None = None  # in the toolkit's own coordinates: good only for telling that it has moved
    behind: str | None = None  # the title of a modal dialog that blocks its window
    doubtful: bool = False  # a dialog is open that may be modal; only real input respects it


class Field(Message):
    """Where keys go. A password's `text`, `length` and positions stay empty."""

    address: str
    window: int
    role: str
    password: bool = False
    editable: bool = False
    multi_line: bool = False
    web: bool = False
    terminal: bool = False
    text: str = ""  # plain, with rich text's blocks on lines of their own
    length: int = 0
    selection: tuple[int, int] | None = None  # offsets into `text`
    partial: bool = False  # the app shows only part of the text (Writer: the pages in view)


class Focused(Message):
    field: Field | None


class Text(Message):
    text: str
    cut: bool = False


class Box(Message):
    box: Rect
    # Unless 0, `box` is the list's, which only the wheel can scroll: the element is this many rows down.
    rows_away: int = 0
    extents: Rect | None = None  # the element's, as in Detail


class Names(Message):
    names: list[str]


class _Request(Request[M]):
    worker: ClassVar[str] = "atspi"
    timeout: ClassVar[float] = 8.0
    place: Place


class ReadTree(_Request[Tree]):
    scope: Scope
    budget: float  # seconds, after which no further node is begun
    fresh: bool = False  # read again even if the app has announced no change
    since: str = ""  # a version that the caller holds
    details: bool = False  # actions and boxes too


class ScrolledAway(_Request[Names]):
    """Those of `addresses` that the last reading of what is showing left out for being out of view."""

    addresses: list[str]


class ReadText(_Request[Text]):
    address: str | None
    budget: float


class GetFocused(_Request[Focused]):
    with_text: bool = True


class Quiet(_Request[Answer]):
    """Until the app's main loop is free and its events have paused. Yes if a window of it is on its way."""


class AwaitEvent(_Request[Answer]):
    """Until the app has announced a change since its tree was last read."""

    seconds: float


class _About(_Request[M]):
    address: str


class Inspect(_About[Detail]):
    """Always asks the app."""


class Reveal(_About[Box]):
    pass


class ReadField(_About[Field]):
    """With `seconds`, waits that long at most until the field holds `length` characters, or `text`."""

    seconds: float = 0
    length: int | None = None
    text: str | None = None


class GetOptions(_About[Names]):
    pass


class DoAction(_About[Answer]):
    index: int


class GrabFocus(_About[Answer]):
    """Yes once the element has the focus."""


class Highlight(_About[Answer]):
    """Yes once it is the item of its open menu that Enter would choose."""


class SetText(_About[Answer]):
    text: str


class SetNumber(_About[Answer]):
    number: float


class Choose(_About[Answer]):
    """No if the toolkit offers no way; nothing has then been changed."""

    index: int  # in the reply to GetOptions
    name: str
