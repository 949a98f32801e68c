"""The error that commands print as one line, without a traceback."""


class InputError(ValueError):
    """A setting or a file is invalid. The message names the cause."""

    def _render_traceback_(self) -> list[str]:
        """The lines that IPython shows in place of a traceback."""
        return [f"{type(self).__name__}: {self}"]
