"""Calls that hold input down in a probe. Each returns once it is down, with the event of its coming up."""


def _key(agent, probe):
    call = agent.start("key", keys=["shift+F5"], expect=probe.app_id, hold_ms=10_000)
    probe.log.wait("key_down", "F5")
    return call, ("key_up", "F5")


def _button(agent, probe):
    agent.call("screenshot")
    ends = {"from": {"x": 200, "y": 200}, "to": {"x": 300, "y": 300}}
    call = agent.start("drag", **ends, duration_ms=10_000)
    probe.log.wait("press", 1)
    return call, ("release", 1)


HOLDS = {"key": _key, "button": _button}
