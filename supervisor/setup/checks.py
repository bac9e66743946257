"""`cuctl doctor`: each prerequisite, and its fix. It changes nothing."""

import os
import shutil
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from ...protocol import marker
from ...protocol.errors import CuctlError
from ...protocol.runtime import audit_path, policy_path
from .. import connecting, gate, instances, niri_config, service
from ..cli import as_typed
from ..instances import Instance
from ..policy import PolicyFile
from ..presets import why_restricted
from . import accessibility, clients, installation, keys, niri, units
from .text import Unfit, short

STATUS_S = 25
PYATSPI = "import pyatspi; print(*(app.get_process_id() for app in pyatspi.Registry.getDesktop(0) if app))"


class Finding(NamedTuple):
    """`warn` is something that agents can work without."""

    state: Literal["ok", "warn", "fail"]
    check: str
    found: str
    fix: str = ""


def _failure(check: str, error: CuctlError | Unfit) -> Finding:
    """An error's first sentence says what is wrong, and the rest what to do."""
    found, _, fix = str(error).partition(". ")
    return Finding("fail", check, found, fix)


def _compositor(instance: Instance) -> Finding:
    if instance.compositor != "niri":
        return Finding("ok", "compositor", f"sway, on the desk {instance.desk}")
    try:
        version = str(niri.ask(instance, "Version"))
    except OSError as error:
        return Finding("fail", "compositor", f"niri does not answer ({error})", "Log in to niri again.")
    if gate.too_old(version):
        return Finding(
            "fail", "compositor", f"niri {version} can only be looked at", "Upgrade to 25.08 or later."
        )
    return Finding("ok", "compositor", f"niri {version}")


def _programs() -> Iterator[Finding]:
    if path := shutil.which("grim"):
        yield Finding("ok", "screenshots", path)
    else:
        yield Finding("fail", "screenshots", "grim is missing", "Install the grim package.")
    for check, program, loss, package in (
        (
            "ocr",
            "tesseract",
            "apps without accessibility cannot be read as text",
            "tesseract and its English data",
        ),
        ("desks", "sway", "`cuctl desk` and `cuctl demo` cannot run", "the sway package"),
    ):
        if path := shutil.which(program):
            yield Finding("ok", check, path)
        else:
            yield Finding("warn", check, f"{program} is missing, so {loss}", f"Install {package}.")


def _second_opinion(environment: dict[str, str]) -> set[int] | None:
    """pyatspi has no wheel, so only the system's Python can have it. It blocks on an app that hangs."""
    if python := shutil.which("python3", path=os.defpath):
        try:
            done = installation.run(python, "-I", "-c", PYATSPI, environment=environment, timeout=5)
        except Unfit:
            return None
        return None if done.returncode else set(map(int, done.stdout.split()))
    return None


def _accessibility(instance: Instance | None) -> Iterator[Finding]:
    environment = instance.environment() if instance else dict(os.environ)
    session = accessibility.Accessibility(environment)
    try:
        if not session.flag():
            yield Finding(
                "warn",
                "accessibility",
                "off, so browsers that start now cannot be read",
                "Run `cuctl setup`.",
            )
            return
        members = session.members()
    except Unfit as error:
        yield _failure("accessibility", error)
        return
    theirs = _second_opinion(environment)
    agreed = ", and pyatspi agrees" if theirs == members else ""
    yield Finding("ok", "accessibility", f"on; apps on the bus: {len(members)}{agreed}")
    if theirs is not None and not agreed:
        found = f"pyatspi sees the processes {sorted(theirs)}, cuctl {sorted(members)}"
        yield Finding("warn", "accessibility", found, "Run this again. If it stays so, log in again.")
    if late := accessibility.latecomers(instance, members):
        yield Finding("warn", "open apps", f"not on the bus: {', '.join(late)}", "Restart them.")
    for name, off in (("NO_AT_BRIDGE", "1"), ("GTK_A11Y", "none")):
        if environment.get(name) == off:
            yield Finding(
                "warn", "accessibility", f"{name}={off} hides GTK apps", "Unset it, and log in again."
            )


def _supervisor(instance: Instance, may_start: bool) -> Iterator[Finding]:
    connection = connecting.connect(instance)
    if not (connection or may_start):
        yield Finding("ok", "supervisor", "none yet; an agent starts it")
        return
    fix = f"See `journalctl --user -u {service.UNIT}` and {instance.runtime.log}."
    try:
        with connection or connecting.private(instance) as line:
            line.settimeout(STATUS_S)
            state: dict[str, Any] = connecting.greet(line, "status")
    except OSError:
        yield Finding("fail", "supervisor", "it does not answer", fix)
        return
    broken = [f"{name}: {each['error']}" for name, each in state["workers"].items() if each.get("error")]
    if broken:
        yield Finding("fail", "supervisor", "; ".join(broken), fix)
    else:
        running = f"pid {state['supervisor']['pid']}" if connection else "starts when an agent needs it"
        yield Finding("ok", "supervisor", f"{running}; all workers run")
    if state["lock"] == "unknown":
        fix = "Focus a window. Start niri with `niri-session`, so that logind knows."
        yield Finding("warn", "screen", "it may be locked, so agents are refused", fix)


def _flags(instance: Instance) -> Finding:
    if marker.abandoned(instance.runtime):
        return Finding(
            "fail", "agents", "blocked after a crash", f"Run `{as_typed('recover', instance.desk)}`."
        )
    if instance.runtime.stopped():
        return Finding("warn", "agents", "stopped", f"Run `{as_typed('resume', instance.desk)}`.")
    return Finding("ok", "agents", "may act")


def _stop_key(environment: dict[str, str]) -> Iterator[Finding]:
    path = niri_config.config_path(environment)
    try:
        if os.path.exists(path) and (why := niri.objection(path)):
            raise ValueError(why)
        found = niri_config.keys(environment)
    except (OSError, ValueError) as error:
        fix = (
            "`niri validate` shows the fault."
            if os.path.exists(path)
            else "Start niri once, then run `cuctl setup`."
        )
        yield Finding("fail", "stop key", f"{short(path)} cannot be loaded ({error})", fix)
        return
    for command in ("stop", "resume"):
        state = "fail" if command == "stop" else "warn"
        bind, check = found.running(command), f"{command} key"
        if bind is None:
            yield Finding(state, check, f"no key runs `cuctl {command}`", "Run `cuctl setup`.")
        elif not installation.runnable(program := bind.runs(command) or ""):
            fix = f"Make it {installation.program()} in {short(bind.path)}."
            yield Finding(state, check, f"{bind.key} runs {program}, which is missing", fix)
        elif command == "stop" and (lacking := keys.lacking(bind)):
            fix = f"Add {lacking} to it in {short(bind.path)}."
            yield Finding("warn", check, f"{bind.key} does not always work", fix)
        else:
            yield Finding("ok", check, bind.key)


def _service(instance: Instance | None) -> Finding:
    if not units.has_manager():
        return Finding("ok", "service", "no systemd user manager; an agent starts the supervisor")
    if not units.enabled():
        return Finding("warn", "service", "not enabled", "Run `cuctl setup`.")
    if units.active():
        return Finding("ok", "service", "running")
    if instance is None:
        return Finding("ok", "service", "enabled; it starts with niri")
    return Finding(
        "warn", "service", "enabled, but not running", f"See `systemctl --user status {service.UNIT}`."
    )


def _policy() -> Iterator[Finding]:
    file = PolicyFile(policy_path())
    file.refresh()
    if file.error:
        yield Finding("fail", "policy", "it is broken, so agents can only look", short(file.error))
        return
    rules = file.current
    where = short(file.path) if os.path.exists(file.path) else "the defaults"
    yield Finding(
        "ok", "policy", f"{where}; presets: {', '.join(each.name for each in rules.preset) or 'none'}"
    )
    for preset in rules.preset:
        why = None if rules.unrestricted else why_restricted(preset.argv, bool(preset.opens))
        if why := why or (not installation.runnable(preset.argv[0]) and f"{preset.argv[0]} is not installed"):
            yield Finding(
                "warn", "policy", f"the preset {preset.name} cannot start: {why}", "Mend or remove it."
            )


def _audit() -> Finding:
    path = audit_path()
    while not os.path.exists(path):
        path = os.path.dirname(path)
    if os.access(path, os.W_OK) and os.path.isdir(path) == (path != audit_path()):
        return Finding("ok", "audit log", short(audit_path()))
    return Finding(
        "fail", "audit log", f"it cannot be written at {short(path)}", "Make that writable, or move it away."
    )


def _clients(desk: str | None) -> Iterator[Finding]:
    present = [client for client in clients.known().values() if client.installed()]
    if not present:
        yield Finding(
            "warn", "clients", "none was found", f"Have yours run `{installation.program()} serve`."
        )
    for client in present:
        try:
            entries = client.registered(desk)
        except (Unfit, OSError) as error:
            yield Finding("fail", client.title, "its config cannot be read", str(error))
            continue
        if not (entries or desk):
            yield Finding("warn", client.title, "cuctl is not registered", "Run `cuctl setup`.")
        for name, entry in entries.items():
            if not installation.runnable(program := clients.command_of(entry)[0]):
                fix = f"Make it {installation.program()} in {short(client.path)}."
                yield Finding("fail", client.title, f"{name} runs {program}, which is missing", fix)
            elif entry.get("enabled") is False:
                yield Finding(
                    "warn", client.title, f"{name} is switched off", f"Enable it in {short(client.path)}."
                )
            else:
                yield Finding("ok", client.title, f"registered as {name}")


def findings(desk: str | None) -> Iterator[Finding]:
    instance = None
    try:
        instance = instances.find(desk)
    except CuctlError as error:
        yield _failure("compositor", error)
    if instance:
        yield (compositor := _compositor(instance))
        instance = instance if compositor.state == "ok" else None
    yield from _programs()
    yield from (readable := list(_accessibility(instance)))
    if instance:
        # A supervisor turns accessibility on, so none is tried out while that is off.
        yield from _supervisor(instance, may_start=readable[0].state != "warn")
        yield _flags(instance)
    if not (desk or (instance and instance.desk)):
        yield from _stop_key(instance.environment() if instance else dict(os.environ))
        yield _service(instance)
    yield from _policy()
    yield _audit()
    yield from _clients(desk)
