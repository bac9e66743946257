"""What /proc says of a process. The bridge imports this, so it imports nothing."""


def stat(pid: int) -> list[bytes] | None:
    """The fields of /proc/PID/stat after the command name, which may hold spaces."""
    try:
        with open(f"/proc/{pid}/stat", "rb") as file:
            return file.read().rpartition(b")")[2].split() or None
    except (FileNotFoundError, ProcessLookupError):
        return None


def state(pid: int, start: int) -> str:
    """The kernel's letter: R runnable, S asleep, D in the kernel, T stopped, X gone."""
    fields = stat(pid)
    return fields[0].decode() if fields and int(fields[19]) == start else "X"


def alive(pid: int, start: int) -> bool:
    return state(pid, start) not in "XZ"
