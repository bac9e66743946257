"""The runtime directory of one compositor: its sockets, and the files that outlive any process.

`cuctl stop` imports this module, so it keeps to `os`.
"""

import os


class Runtime:
    def __init__(self, path: str) -> None:
        self.path = path
        self.socket = f"{path}/supervisor"
        self.lease = f"{path}/lease"
        self.stop = f"{path}/stop"
        self.marker = f"{path}/input-dirty"
        self.log = f"{path}/log"

    def create(self) -> None:
        private_directory(self.path)

    def stopped(self) -> bool:
        return os.path.lexists(self.stop)

    def set_stop(self) -> None:
        self.create()
        os.close(os.open(self.stop, os.O_WRONLY | os.O_CREAT, 0o600))


def private_directory(path: str) -> str:
    """Make `path` a directory that only we can enter."""
    os.makedirs(path, 0o700, exist_ok=True)
    if os.lstat(path).st_uid != os.getuid() or os.path.islink(path):
        raise PermissionError(f"{path} is a link or belongs to another user; remove it")
    os.chmod(path, 0o700)
    return path


def write_atomically(path: str, data: bytes) -> None:
    """Readers see the old file or the whole new one."""
    draft = f"{path}.{os.getpid()}"
    with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
        file.write(data)
    os.replace(draft, path)


def xdg_home(variable: str, default: str) -> str:
    return os.environ.get(variable) or os.path.expanduser(default)


def policy_path() -> str:
    return f"{xdg_home('XDG_CONFIG_HOME', '~/.config')}/cuctl/policy.toml"


def audit_path() -> str:
    return f"{xdg_home('XDG_STATE_HOME', '~/.local/state')}/cuctl/audit.jsonl"


def audit_files(path: str = "") -> list[str]:
    """The log, then the old files that rotation keeps, newest first."""
    path = path or audit_path()
    return [path, *(f"{path}.{age}" for age in (1, 2, 3))]
