"""The log that each test app keeps. tests/support/log.py reads it."""

import json


def logger(path, **always):
    def log(event, name=None, value=None, **more):
        with open(path, "a") as file:
            file.write(json.dumps({"event": event, "name": name, "value": value, **always, **more}) + "\n")

    return log
