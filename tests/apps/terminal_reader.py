"""Runs in a terminal and logs its input as a form's field named Terminal.

Usage: terminal_reader.py LOG MODE. `bracketed` is an editor or a modern shell; `raw` takes a pasted newline
for Enter; `lines` leaves editing to the kernel, like cat. ctrl+u clears the field.
"""

import codecs
import os
import re
import sys
import tty

from applog import logger

path, mode = sys.argv[1:]
log = logger(path)


if mode != "lines":
    tty.setraw(0)
if mode == "bracketed":
    os.write(1, b"\x1b[?2004h")
log("ready")
decode = codecs.getincrementaldecoder("utf-8")().decode
text, unread, pasting = "", "", False
while data := os.read(0, 1 << 16):
    unread += decode(data)
    while found := re.match(r"\x1b\[20[01]~|\x1b(?=.{5})|[\r\n\x15\x05]|[^\x1b\r\n\x15\x05]+", unread, re.S):
        piece, unread = found[0], unread[found.end() :]
        if piece.startswith("\x1b["):
            pasting = piece == "\x1b[200~"
        elif piece in "\r\n" and not pasting:
            log("enter", "Terminal", text)
        elif piece != "\x05":
            text = "" if piece == "\x15" else text + piece
    if not pasting:
        log("change", "Terminal", text)
