"""Give the paired difference between two runs, or hold a build against the recorded run."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("a", type=Path, metavar="A", help="a run's folder, a build's folder, or its results.json")
    add("b", type=Path, metavar="B", nargs="?", help="another (default: the recorded run)")
    add("--tolerance", type=float, help="check for drift, by this much on a score (default: 0.02)")


def run(options: Namespace) -> int:
    from discourse_book.study.collect import compare_runs, locate_results
    from discourse_book.study.drift import TOLERANCE, differences
    from discourse_book.study.folders import DRAWS
    from discourse_book.study.results import read_results
    from discourse_book.study.sources import ROOT

    a, b = map(locate_results, (options.a, options.b or ROOT / "book" / "results.json"))
    if options.tolerance is None and all(path.with_name(DRAWS).exists() for path in (a, b)):
        table = compare_runs(a, b).rename(columns={"a": "A", "b": "B", "difference": "B − A"})
        print(f"A is {a.parent}\nB is {b.parent}\n")
        print(table.to_string(float_format="{:.3f}".format))
        print("\nlow to high is the 95% interval of B − A, from resampling documents, paired.")
        return 0
    tolerance = TOLERANCE if options.tolerance is None else options.tolerance
    found = list(differences(read_results(b), read_results(a), tolerance))
    print("\n".join(found) or f"The two runs agree to within {tolerance}.")
    return int(bool(found))
