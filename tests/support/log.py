"""What a test app says it received."""

import json
import time
from pathlib import Path

ANY = object()


class Log:
    """Lines of JSON, each with an `event`, a `name` and a `value`."""

    def __init__(self, path):
        self.path = Path(path)
        self.path.write_text("")
        self._skip = 0

    def _lines(self):
        return self.path.read_text().split("\n")[:-1]

    def clear(self):
        """Forget what came so far."""
        self._skip = len(self._lines())

    def events(self, event=None, name=None):
        found = map(json.loads, self._lines()[self._skip :])
        return [it for it in found if event in (None, it["event"]) and name in (None, it["name"])]

    def state(self):
        """The last value of each field that changed."""
        return {it["name"]: it["value"] for it in self.events("change")}

    def clicks(self):
        return [it["name"] for it in self.events("click")]

    def wait(self, event, name=None, value=ANY, timeout=60):
        """Until the latest such event has that value."""
        deadline = time.monotonic() + timeout
        while not (found := self.events(event, name)) or value not in (ANY, found[-1]["value"]):
            assert time.monotonic() < deadline, f"no {event} of {name}; the app logged {self.events()[-8:]}"
            time.sleep(0.01)
        return found[-1]
