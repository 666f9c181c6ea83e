"""The one exception that means "your input needs attention", as opposed to a bug."""


class DiscourseError(ValueError):
    """A problem that the user can mend. The message gives the place, the problem and the remedy."""

    def _render_traceback_(self) -> list[str]:
        """What Jupyter and papermill show. The way through our code would only bury the message."""
        return [f"{type(self).__name__}: {self}"]
