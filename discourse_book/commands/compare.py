"""Give the paired difference between two runs, or hold a build against the recorded run."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("a", type=Path, metavar="A", help="a run's folder, a build's folder, or its results.json")
    add("b", type=Path, metavar="B", nargs="?", help="another (default: the recorded run)")
    add("--tolerance", type=float, help="check for drift, by this much on a score (default: 0.02)")


def run(options: Namespace) -> int:
    from discourse_book.study.collect import locate_results
    from discourse_book.study.drift import TOLERANCE, differences
    from discourse_book.study.folders import DRAWS
    from discourse_book.study.pairing import compare_runs
    from discourse_book.study.results import read_results
    from discourse_book.study.sources import ROOT

    a, b = map(locate_results, (options.a, options.b or ROOT / "book" / "results.json"))
    if options.tolerance is None and all(path.with_name(DRAWS).exists() for path in (a, b)):
        print(_report(compare_runs(a, b), a.parent, b.parent))
        return 0
    tolerance = TOLERANCE if options.tolerance is None else options.tolerance
    found = list(differences(read_results(b), read_results(a), tolerance))
    print("\n".join(found) or f"The two runs agree to within {tolerance}.")
    return int(bool(found))


def _report(paired: Any, a: Path, b: Path) -> str:
    """The main figure in a sentence, and then the others that changed."""
    main, others = paired.iloc[0], paired.iloc[1:]
    lines = [
        f"A is {a}\nB is {b}\n",
        f"{main.name}: {main.a:.3f} → {main.b:.3f}. B − A is {main.difference:+.3f} "
        f"[{main.low:+.3f}, {main.high:+.3f}], p = {main.p:.3f}.\n",
    ]
    changed = others[others[["difference", "low", "high"]].any(axis="columns")]
    if len(changed):
        table = changed.rename(columns={"a": "A", "b": "B", "difference": "B − A"})
        lines.append(table.to_string(float_format="{:.3f}".format) + "\n")
    lines.append("Intervals are 95%, from resampling documents, paired. No other figure changed.")
    return "\n".join(lines)
