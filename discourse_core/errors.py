"""The one exception that means "your input needs attention", as opposed to a bug."""


class DiscourseError(ValueError):
    """A problem that the user can mend. The message gives the place, the problem and the remedy."""
