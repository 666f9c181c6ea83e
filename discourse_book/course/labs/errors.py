"""Lab 1: sort a parser's errors. Whatever a student says that the parser does, we check."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from discourse_book.course.answers import words
from discourse_book.course.examples import read_example
from discourse_book.course.labs.readings import fate_of, locate
from discourse_book.course.labs.rubric import Criterion, Finding, NotYet, Variables, exercise, given
from discourse_book.display.tables import draw_table
from discourse_book.evaluation.analysis import FATES
from discourse_book.evaluation.comparison import by_row
from discourse_book.evaluation.stored import table_data, table_rows
from discourse_book.study.results import read_results
from discourse_book.study.sources import ROOT
from discourse_core.display.html import Html
from discourse_core.display.relations import draw_relation
from discourse_core.parsing.api import parse
from discourse_core.parsing.parsed import Parsed
from discourse_core.parsing.systems import DEFAULT
from discourse_core.text import read_document

STAGES = ("boundaries", "connectives", "arguments", "senses")
RELATIONS, PAIRS = 8, 3  # for full marks
FEWEST_WORDS = 4  # in each text of a minimal pair


def _one_of(answer: Any, allowed: tuple[str, ...]) -> str:
    for name in allowed:
        if words(str(answer)).removesuffix("s") == words(name).removesuffix("s"):
            return name
    raise NotYet(f"{answer!r} is not one of {', '.join(map(repr, allowed))}.")


def _has_parts(row: Any, size: int) -> bool:
    return isinstance(row, list | tuple) and [type(part) for part in row] == [str] * size


def _read_relation(row: Any) -> tuple[str, str, str]:
    if not _has_parts(row, 3):
        raise NotYet("Write each relation as (marked words, class, fate), all as text.")
    marked, sense, fate = row
    return marked, sense, _one_of(fate, FATES)


def _draw_counts(counts: dict[str, int], caption: str) -> Html:
    total = sum(counts.values())
    rows = {fate: {"relations": count, "share": count / total} for fate, count in counts.items()}
    return draw_table(table_data(by_row(rows), caption))


def draw_fates(relations: Any) -> Html:
    """A student's relations, each with its fate, and then the counts."""
    try:
        if not (rows := [_read_relation(row) for row in relations]):
            raise NotYet("List your relations, and run this cell again.")
    except NotYet as problem:
        return problem.draw()
    drawn = (draw_relation(*read_example(marked, sense), fate) for marked, sense, fate in rows)
    met = Counter(fate for *_, fate in rows)
    return sum(drawn, Html("")) + _draw_counts({f: met[f] for f in FATES}, "What became of them.")


def draw_corpus_fates() -> Html:
    """The same counts for a corpus. They are the recorded run's, so that the lab needs no corpus."""
    recorded = read_results(ROOT / "book" / "results.json")["experiments"]["en_raw"]
    table = recorded["tables"]["fates"]
    counts = {fate: sum(row.values()) for fate, row in table_rows(table).items()}
    caption = (
        f"{table['caption']} The parser is improved, and the corpus {recorded['corpus']['name']}."
    )
    return _draw_counts(counts, caption)


def _sorted_errors(variables: Variables, system: str) -> Finding:
    text, rows = given(variables, "my_text"), list(given(variables, "my_relations"))
    if not (rows and text.strip()):
        raise NotYet("Fill in my_text and my_relations.")
    found, listed = parse(text, system=system), set()

    def check(row: Any) -> Finding:
        marked, sense, claimed = _read_relation(row)
        reading = locate(marked, sense, text)
        if reading.spans in listed:
            raise NotYet("It is listed twice.")
        listed.add(reading.spans)
        if (fate := fate_of(reading, found)) != claimed:
            raise NotYet(f"{marked} ({sense}) is '{fate}', and not '{claimed}'.")
        return Finding(f"{marked} ({sense}) is '{fate}'.")

    return _tally(rows, check, RELATIONS, system)


def _minimal_pairs(variables: Variables, system: str) -> Finding:
    if not (rows := list(given(variables, "my_pairs"))):
        raise NotYet("Fill in my_pairs.")
    listed = set()

    def check(row: Any) -> Finding:
        if not (_has_parts(row, 4) or _has_parts(row, 3)):
            raise NotYet("Write each pair as (text, marked text, class, stage), all as text.")
        first, second = (parse(read_example(text, "")[0], system=system) for text in row[:2])
        if min(first.word_count, second.word_count) < FEWEST_WORDS:
            raise NotYet(f"Each text needs {FEWEST_WORDS} words or more.")
        texts = frozenset(_tokens(found) for found in (first, second))
        if len(texts) == 1 or texts in listed:
            raise NotYet("Its two texts must differ, and it must be listed once.")
        listed.add(texts)
        stage = _one_of(row[-1], STAGES)
        if len(row) == 3:  # as the first release's lab asked
            said = f"{_describe(first)} / {_describe(second)}"
            return Finding(
                f"{said}; blamed on {stage}. With no right answer, it is unchecked.", None
            )
        _require_minimal(*texts)
        fault, stages = _fault(row[1], row[2], second)
        if stage not in stages:
            raise NotYet(f"In {second.text!r} the fault is '{fault}', which is not from {stage}.")
        return Finding(f"{first.text} / {row[1]} ({row[2]}): '{fault}', from {stage}.")

    return _tally(rows, check, PAIRS, system)


def _tokens(found: Parsed) -> tuple[str, ...]:
    return read_document(found.text, found.language).words


def _describe(found: Parsed) -> str:
    said = (f"{found.quote(r.arg1)} | {found.quote(r.arg2)}: {r.sense}" for r in found)
    return f"{found.text} [{'; '.join(said) or 'no relation'}]"


def _require_minimal(first: tuple[str, ...], second: tuple[str, ...]) -> None:
    shared = Counter(map(str.lower, first)) & Counter(map(str.lower, second))
    if shared.total() < min(len(first), len(second)) / 2:
        raise NotYet("It is not minimal: the texts must have half of their words in common.")


def _fault(marked: str, sense: str, found: Parsed) -> tuple[str, tuple[str, ...]]:
    """How the parser fails on a text, and the stages from which such a fault can come."""
    if words(sense) == "none":
        if not found:
            raise NotYet(f"The parser is right to find no relation in {found.text!r}.")
        explicit = any(relation.connective for relation in found)
        return "a false relation", ("connectives",) if explicit else ("boundaries",)
    reading = locate(marked, sense, found.text)
    match fate := fate_of(reading, found):
        case "right":
            raise NotYet(f"The parser gets {found.text!r} right.")
        case "wrong sense":
            return fate, ("senses",)
        case "not found":
            return fate, ("connectives",) if reading.explicit else ("boundaries",)
    return fate, ("boundaries", "arguments")


def _tally(rows: list[Any], check: Callable[[Any], Finding], needed: int, system: str) -> Finding:
    """Each claim that holds earns its share. Listing more than are needed hides no false one."""
    findings = []
    for row in rows:
        try:
            findings.append(check(row))
        except NotYet as problem:
            findings.append(Finding(f"No credit. {problem}", 0))
    shares = [finding.share for finding in findings]
    held, out_of = shares.count(1), max(len(rows), needed)
    summary = f"{held} of {out_of} hold for the parser '{system}'."
    if unchecked := shares.count(None):
        summary += f" {unchecked} more may hold."
    notes = (f"{number}. {finding.note}" for number, finding in enumerate(findings, 1))
    return Finding("\n".join([summary, *notes]), None if unchecked else held / out_of)


def _with_own_parser(test: Callable[[Variables, str], Finding]) -> Callable[[Variables], Finding]:
    """A hand-in names its parser. The first release's did not, and ran the default of its day."""

    def best(variables: Variables) -> Finding:
        systems = [variables["system"]] if "system" in variables else ["improved", DEFAULT]
        findings = [test(variables, system) for system in dict.fromkeys(systems)]
        return max(findings, key=lambda finding: finding.share or 0)

    return best


RUBRIC = (
    exercise("unsure", "unsure", 2),
    Criterion(
        "sorted errors", 4,
        f"List at least {RELATIONS} relations from `my_text` in `my_relations`. Each earns its "
        "share if the parser bears out its fate.",
        _with_own_parser(_sorted_errors),
    ),
    Criterion(
        "minimal pairs", 4,
        f"List {PAIRS} pairs in `my_pairs`. Each earns its share if the parser fails on the marked "
        "text, in a way that can come from the stage that you name.",
        _with_own_parser(_minimal_pairs),
    ),
    Criterion(
        "diagnosis", 6,
        "For each pair: the one difference and the right answer (1 point), and a feature that the "
        "stage could use (1 point).",
    ),
    Criterion(
        "comparison", 4,
        "Your commonest fault and the corpus's, with figures (2 points), and a reason why they "
        "agree or differ that allows for your small sample (2 points).",
    ),
)  # fmt: skip
