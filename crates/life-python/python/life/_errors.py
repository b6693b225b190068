"""What goes wrong, and what is only remarked on."""

import inspect
import warnings


class Error(ValueError):
    """Bad input or a failed run. Its text is what the command line prints.

    `message` is the cause alone, and `help` the advice. `file`, `line` and `column` give the marked place, counted
    from 1. Those that do not apply are None.
    """

    def __init__(
        self,
        text: str,
        message: str = "",
        help: str | None = None,
        file: str | None = None,
        line: int | None = None,
        column: int | None = None,
    ) -> None:
        super().__init__(text)
        self.message = message
        self.help = help
        self.file = file
        self.line = line
        self.column = column


class Notice(UserWarning):
    """It worked, but something was left out or looks wrong."""


def error(message: str, help: str) -> Error:
    return Error(f"error: {message}\n  = help: {help}", message, help)


def warn(notices: list[str]) -> None:
    """Warns at the user's own line, however deep in the package this is."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    for notice in notices:
        warnings.warn(notice.removeprefix("warning: "), Notice, stacklevel=level)
