"""Every way a call can be refused or fail."""

from __future__ import annotations

# `cuctl stop` imports this module and cannot afford `typing`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Literal

    Code = Literal[
        "invalid_argument", "unsupported", "stopped", "recovery_required", "lease_required", "lease_held",
        "lease_declined", "read_only", "screen_locked", "lock_stale", "user_active", "app_denied",
        "secret_field", "unrestricted_required", "unknown_preset", "panel_not_allowed", "focus_mismatch",
        "ref_invalid", "window_not_found", "ambiguous_window", "element_not_found", "ambiguous_element",
        "element_stale", "element_unmappable", "not_accessible", "text_too_long", "clipboard_unsaved",
        "niri_unavailable", "noctalia_unavailable", "deadline_exceeded", "worker_lost", "supervisor_lost",
        "upstream_error",
    ]  # fmt: skip

# What a call that was not refused can have `observed`, and still not be done.
IN_DOUBT = ("interrupted", "timeout", "uncertain")


class CuctlError(Exception):
    """`detail` says what happened and what to do next; `extra` joins the result as it is.

    A worker that fails after some input went out must pass `may_have_sent=True`.
    """

    def __init__(self, code: Code, detail: str, **extra: Any) -> None:
        super().__init__(detail)
        self.code: Code = code
        self.detail = detail
        self.extra = extra

    def as_result(self) -> dict[str, Any]:
        return {"error": self.code, "detail": self.detail, **self.extra}


def stopped(**extra: Any) -> CuctlError:
    return CuctlError("stopped", "The owner has stopped cuctl. Ask them whether you may go on.", **extra)


def unexpected(error: BaseException) -> CuctlError:
    """Log a fault of ours and word it for the agent. The log gets no message: that could quote typed text."""
    import logging
    import traceback

    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, CuctlError):
        return error
    name = type(error).__name__
    logging.getLogger("cuctl").error("%s\n%s", name, "".join(traceback.format_tb(error.__traceback__)))
    return CuctlError("upstream_error", f"{name}: {error}. Look at the screen before you try again.")
