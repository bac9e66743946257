"""A stand-in for the Noctalia shell: its socket, as its source has it, and no pixels."""

import contextlib
import json
import os
import socket
import threading

PANELS = ("control-center", "wallpaper", "tray-drawer", "launcher", "session", "clipboard", "polkit")


class Noctalia:
    """In the owner's session, which `rig.host_agent()` reaches, or on the desk. It ends with the rig's scope."""

    def __init__(self, rig, on_desk=False):
        self.locked = False
        self.panel = None
        self.commands = []  # all but `status`
        self.replies = {}  # for a whole command, in place of carrying it out
        directory = rig.directory if on_desk else rig.host_env()["XDG_RUNTIME_DIR"]
        self._path = f"{directory}/noctalia-{rig.desk_env['WAYLAND_DISPLAY']}.sock"
        self._server = socket.socket(socket.AF_UNIX)
        self._server.bind(self._path)
        self._server.listen()
        self._thread = threading.Thread(target=self._serve)
        self._thread.start()
        rig.enter(contextlib.closing(self))

    def crash(self):
        """Its socket's file stays."""
        if self._thread.is_alive():
            self._server.shutdown(socket.SHUT_RDWR)
            self._thread.join()
            self._server.close()

    def close(self):
        self.crash()
        os.unlink(self._path)

    def _serve(self):
        with contextlib.suppress(OSError):
            while True:
                with self._server.accept()[0] as connection, contextlib.suppress(OSError):
                    command = connection.makefile("rb").read().decode().split("\x1e", 1)[-1]
                    connection.sendall(self._answer(command).encode())

    def _answer(self, command):
        if command == "status":
            state = {"barVisible": True, "panelOpen": bool(self.panel), "activePanelId": self.panel}
            return json.dumps(state | {"locked": self.locked}, indent=2) + "\n"
        self.commands.append(command)
        if command in self.replies:
            return self.replies[command]
        match command.split():
            case ["panel-open" | "panel-close", name] if name not in PANELS:
                return "error: no such panel\n"
            case ["panel-open", name]:
                self.panel = name
            case ["panel-close", name]:
                self.panel = None if name == self.panel else self.panel
            case _:
                return "error: no such command\n"
        return "ok\n"
