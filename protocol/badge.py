"""The badge worker's request."""

from typing import ClassVar

from .messages import Done, Request

NAMESPACE = "cuctl-badge"


class ShowBadge(Request[Done]):
    """Answered at once, before anything is drawn."""

    worker: ClassVar[str] = "badge"
    timeout: ClassVar[float] = 2.0
    client: str | None  # None: the lease has ended
    stop_key: str | None = None
