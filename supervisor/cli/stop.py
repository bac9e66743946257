"""`cuctl stop` only touches files, so it works when everything else hangs."""

import os

from .. import instances


def covered(desk: str | None) -> list[instances.Instance]:
    """That desk alone; else every niri session and every desk."""
    if desk is not None:
        return [instances.find(desk)]
    return instances.everywhere() or [instances.find()]


def stop(desk: str | None) -> None:
    targets, failures = covered(desk), []
    for instance in targets:
        try:
            instance.runtime.set_stop()
            # The lease ends even if `resume` comes before its holder has seen the flag.
            if os.path.lexists(instance.runtime.lease):
                os.unlink(instance.runtime.lease)
        except OSError as error:
            failures.append(error)  # one desk must not keep the others from stopping
    if failures:
        raise failures[0]
    print("Stopped. Agents can look but not act until you run `cuctl resume`.")
