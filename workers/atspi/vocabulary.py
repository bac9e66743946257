"""AT-SPI's roles and states, and the families that roles fall into."""

from ...protocol.atspi import BUTTONS, ENTRIES, MENU_ITEMS, TOGGLES


def _words(text: str) -> list[str]:
    return text.split()


def _family(text: str) -> frozenset[str]:
    return frozenset(_words(text))


# By their numbers on the bus.
ROLES = _words("""
    invalid accelerator_label alert animation arrow calendar canvas check_box check_menu_item
    color_chooser column_header combo_box date_editor desktop_icon desktop_frame dial dialog
    directory_pane drawing_area file_chooser filler focus_traversable font_chooser frame glass_pane
    html_container icon image internal_frame label layered_pane list list_item menu menu_bar menu_item
    option_pane page_tab page_tab_list panel password_text popup_menu progress_bar push_button
    radio_button radio_menu_item root_pane row_header scroll_bar scroll_pane separator slider
    spin_button split_pane status_bar table table_cell table_column_header table_row_header
    tearoff_menu_item terminal text toggle_button tool_bar tool_tip tree tree_table unknown viewport
    window extended header footer paragraph ruler application autocomplete editbar embedded entry chart
    caption document_frame heading page section redundant_object form link input_method_window table_row
    tree_item document_spreadsheet document_presentation document_text document_web document_email
    comment list_box grouping image_map notification info_bar level_bar title_bar block_quote audio
    video definition article landmark log marquee math rating timer static math_fraction math_root
    subscript superscript description_list description_term description_value footnote content_deletion
    content_insertion mark suggestion push_button_menu switch
""")
STATES = _words("""
    invalid active armed busy checked collapsed defunct editable enabled expandable expanded focusable
    focused has_tooltip horizontal iconified modal multi_line multiselectable opaque pressed resizable
    selectable selected sensitive showing single_line stale transient vertical visible
    manages_descendants indeterminate required truncated animated invalid_entry supports_autocompletion
    selectable_text is_default visited checkable has_popup read_only
""")
BIT = {name: 1 << number for number, name in enumerate(STATES)}
ACTIVE, DEFUNCT, EDITABLE, EXPANDED = BIT["active"], BIT["defunct"], BIT["editable"], BIT["expanded"]
FOCUSABLE, FOCUSED, HAS_POPUP, MODAL = BIT["focusable"], BIT["focused"], BIT["has_popup"], BIT["modal"]
MANAGES, MULTI_LINE, SELECTED = BIT["manages_descendants"], BIT["multi_line"], BIT["selected"]
SHOWING, VISIBLE = BIT["showing"], BIT["visible"]
# Either will do: Writer's document is not sensitive, and GTK 3's mixed check box not enabled.
USABLE = BIT["sensitive"] | BIT["enabled"]
# The states that an agent is told of as they are.
TOLD = _words("focused checked pressed indeterminate selected expanded required invalid_entry busy")

IGNORED = _family("scroll_bar separator tool_tip ruler tearoff_menu_item redundant_object invalid")
GAUGES = _family("slider spin_button progress_bar level_bar dial rating")
MENUS = _family("menu popup_menu")
HEADERS = _family("table_column_header table_row_header column_header row_header")
ROWS = _family("list_item table_row tree_item")
CELLS = ROWS | {"table_cell", "icon"}
LISTS = _family("list list_box table tree tree_table layered_pane")
DOCUMENTS = _family(
    "document_frame document_text document_web document_email document_spreadsheet document_presentation"
)
FIELDS = ENTRIES | {"combo_box", "spin_button", "slider", "terminal"}
# What they hold only spells out their name.
NAMED_BY_CONTENT = BUTTONS | TOGGLES | MENU_ITEMS | {"link"}
CONTROLS = FIELDS | NAMED_BY_CONTENT | _family("page_tab tree_item dial color_chooser date_editor")
PROSE = _family(
    "label static paragraph heading section caption block_quote description_term description_value comment "
    "footnote subscript superscript mark content_insertion content_deletion accelerator_label"
)
INLINE = _family("static link label image subscript superscript mark content_insertion content_deletion")
# Listed even without a name, for what they say of their content.
GROUPS = (LISTS - {"layered_pane"}) | DOCUMENTS | MENUS
GROUPS |= _family("dialog alert file_chooser menu_bar page_tab_list info_bar table_row")
# Never worth asking for a name.
NAMELESS = _family("filler viewport scroll_pane split_pane root_pane internal_frame")
SCROLLERS = _family("scroll_pane viewport") | DOCUMENTS
