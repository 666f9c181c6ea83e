"""How long a build has left."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field


@dataclass
class Forecast:
    """Scales what each job took on our machine by the pace of those that have finished here.

    >>> forecast = Forecast({"a": 10, "b": 40, "c": 20, "d": 20}, workers=2)
    >>> forecast.seconds_left(now=0)
    45.0
    >>> forecast.started = {"a": 0, "b": 0}
    >>> forecast.took["a"] = 20  # twice as slow here: b has 60 s to go, and c and d need 40 each
    >>> forecast.seconds_left(now=20)
    70.0
    """

    expected: Mapping[Hashable, float]  # seconds
    workers: int
    afterwards: float = 0  # seconds of work that follows the last job
    started: dict[Hashable, float] = field(default_factory=dict)  # when
    took: dict[Hashable, float] = field(default_factory=dict)

    def seconds_left(self, now: float) -> float:
        pace = 1.0
        if self.took:
            pace = sum(self.took.values()) / sum(self.expected[job] for job in self.took)
        left = [
            max(pace * seconds - (now - self.started.get(job, now)), 0)
            for job, seconds in self.expected.items()
            if job not in self.took
        ]
        return max([sum(left) / self.workers, *left]) + pace * self.afterwards


def roughly(seconds: float) -> str:
    """
    >>> [roughly(seconds) for seconds in (2, 44, 200)]
    ['about 10 s', 'about 40 s', 'about 3 min']
    """
    if seconds < 90:
        return f"about {max(round(seconds, -1), 10):.0f} s"
    return f"about {seconds / 60:.0f} min"
