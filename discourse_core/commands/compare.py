"""Hold a build's results against the recorded run."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("results", type=Path, help="a build's results.json")
    parser.add_argument(
        "recorded", type=Path, nargs="?", help="another (default: the recorded run)"
    )
    parser.add_argument("--tolerance", type=float, help="on each score (default: 0.02)")


def run(options: Namespace) -> int:
    from discourse_core.study.results import TOLERANCE, differences, read_results
    from discourse_core.study.sources import ROOT

    tolerance = TOLERANCE if options.tolerance is None else options.tolerance
    recorded = read_results(options.recorded or ROOT / "book" / "results.json")
    found = list(differences(recorded, read_results(options.results), tolerance))
    print("\n".join(found) or f"The two runs agree to within {tolerance}.")
    return int(bool(found))
