"""Windows that can only be read by OCR."""

from tests.support.rig import wait_until


def test_a_terminal_is_read_and_clicked_by_ocr(rig, agent):
    clicks = rig.home / f"clicks-{rig.compositor}"
    # It turns mouse reports on, and writes the first to a file: ESC [ M, the button, the column and the row.
    script = (
        r"stty raw -echo; printf '\033[?9hInvoice 4711 is overdue\r\n\r\nRetry    Cancel order    Retry'; "
    )
    rig.open(["foot", "sh", "-c", f"{script} printf '\\033[?1000h'; head -c 6 > {clicks}; sleep 600"], "foot")
    reply = agent.call("wait_for", until="text", text="Cancel order")
    assert (reply["met"], reply["source"]) == (True, "ocr")
    reply = agent.call("read_text")
    assert reply["source"] == "ocr" and "Invoice 4711 is overdue" in reply["text"].splitlines()
    agent.refused("ambiguous_element", "click", name="Retry")
    assert "Invoice" in agent.refused("element_not_found", "click", name="Invoyce", timeout_ms=0)["nearest"]
    assert agent.call("click", name="cancel order")["source"] == "ocr"
    column, row = (byte - 32 for byte in wait_until(clicks.read_bytes)[4:])
    assert 10 <= column <= 21 and row == 3

    rig.set_policy('deny_app_ids = ["foot"]')
    for tool, arguments in (
        ("read_text", {}),
        ("wait_for", {"until": "text", "text": "4711"}),
        ("click", {"name": "Invoice"}),
    ):
        agent.refused("app_denied", tool, **arguments)
