"""HIT-CDTB 1.0, in its ``TXT/`` form. Written from a description: it has met no real file."""

import re
from collections.abc import Iterator
from pathlib import Path

from discourse_core.corpora.annotator import read_spans
from discourse_core.corpora.corpus import Corpus, GoldOrigin
from discourse_core.corpora.draft import Draft
from discourse_core.corpora.instances import add_instances
from discourse_core.corpora.offsets import keep_whole, read_raw, report_misses
from discourse_core.document import CLASSES, Relation, Spans
from discourse_core.errors import DiscourseError
from discourse_core.files import files_under, read_lines
from discourse_core.text import read_document, simplify
from discourse_core.text.languages import CHINESE

# Each code's name in the corpus, and its subtype in the 2016 paper. "?" marks an uncertain match.
CODES = {
    "1-1": ("同步", "asynchronous?"),
    "1-2-1": ("先序", "precedence"),
    "1-2-2": ("后序", ""),
    "2-1-1": ("原因在先", "reason first"),
    "2-1-2": ("结果在先", "result first"),
    "2-2-1": ("证据在先", "evidence first"),
    "2-2-2": ("推论在先", "inference first"),
    "2-3-1": ("目的在先", "purpose first"),
    "2-3-2": ("目的在后", "purpose after"),
    "2-4-1-1": ("必要条件在先", "necessary condition?"),
    "2-4-2-1": ("充分条件在先", "sufficient condition?"),
    "2-5-1-1": ("相关条件在先", "relevance first"),
    "3-1-1": ("正向对比", "forward contrast"),
    "3-1-2": ("反向对比", "reverse contrast"),
    "3-2": ("间接对比", "indirect contrast"),
    "3-3-1": ("让步在先", "concession first"),
    "3-3-2": ("让步在后", "concession after"),
    "4-1": ("承接", "follow?"),
    "4-2": ("递进", "follow?"),
    "4-3-1": ("解释说明", "instantiation?"),
    "4-3-2-1": ("实例在先", "example first"),
    "4-3-2-2": ("实例在后", "example after"),
    "4-3-3-1": ("例外在先", "exception first"),
    "4-4": ("泛化", "generalization"),
    "4-5": ("平行", "parallel"),
    "4-6-1": ("相容选择", "compatible selection"),
    "4-6-2": ("互斥选择", "incompatible selection"),
}
# The instances of each subtype in Table 4 of the paper, by which a user can check those matches.
SUBTYPE_SIZES = {
    "asynchronous": 94,
    "precedence": 400,
    "reason first": 1043,
    "result first": 250,
    "evidence first": 88,
    "inference first": 44,
    "purpose first": 147,
    "purpose after": 229,
    "sufficient condition": 74,
    "necessary condition": 116,
    "relevance first": 443,
    "forward contrast": 72,
    "reverse contrast": 86,
    "indirect contrast": 1066,
    "concession first": 226,
    "concession after": 27,
    "follow": 1157,
    "instantiation": 632,
    "example first": 28,
    "example after": 316,
    "exception first": 33,
    "generalization": 83,
    "parallel": 1468,
    "compatible selection": 74,
    "incompatible selection": 130,
}
Block = dict[str, dict[str, str]]


def label_of(code: str) -> str:
    """The class and the paper's subtype, or the code where the paper has none.

    >>> label_of("2-1-1"), label_of("2-6")
    ('contingency.reason first', 'contingency.2-6')
    """
    return f"{CLASSES[int(code[0]) - 1]}.{CODES.get(code, ('', ''))[1].rstrip('?') or code}"


SUBTYPES = tuple(dict.fromkeys(label_of(code) for code, (_, name) in CODES.items() if name))


def read_hit(folder: Path) -> Corpus:
    """Read the relations between clauses, which are in the ``.p3`` files."""
    draft = Draft(folder.name, CHINESE.code)
    root = next((path for path in folder.iterdir() if path.name.upper() == "TXT"), folder)
    paths = files_under(root)
    texts = {path.with_suffix(""): path for path in paths if path.suffix.lower() == ".txt"}
    for path in paths:
        if path.suffix.lower() in (".p1", ".p2"):
            draft.skipped["files of relations above the clause level"] += 1
        elif path.suffix.lower() == ".p3":
            read = [(block, _relation(block, path, line, draft)) for line, block in _blocks(path)]
            relations = [relation for _, relation in read]
            raw = texts.get(path.with_suffix(""), path.with_suffix(".txt"))
            text = read_raw(raw, [span for relation in relations for span in relation.spans])
            missed = [r.line for block, r in read if not _matches(block["arg1"], r.arg1, text)]
            report_misses(missed, len(relations), path, draft)
            whole = keep_whole(relations, text, path, draft, by_token=True)
            draft.add(read_document(text, draft.language, path.stem), whole, GoldOrigin(path))
    add_instances(draft)
    return draft.finish()


def _blocks(path: Path) -> Iterator[tuple[int, Block]]:
    """Each relation's first line number, and its fields by section."""
    start = 0
    block: Block = {}
    section: dict[str, str] = {}
    for number, line in read_lines(path):
        if not block and line.lstrip().startswith("<"):
            raise DiscourseError(f"{path}: this is HIT-CDTB's XML form. Give its TXT/ folder.")
        if heading := re.fullmatch(r"_{3,}\s*([A-Za-z0-9]+)\s*_{3,}", line.strip()):
            if heading[1].lower() in ("explicit", "implicit"):
                if block:
                    yield start, block
                start, block = number, {}
            section = block[heading[1].lower()] = {}
        elif field := re.match(r"(?i)\s*(span|content|relno)\s*[:：](.*)", line):
            section.setdefault(field[1].lower(), field[2].strip())
    if block:
        yield start, block


def _relation(block: Block, path: Path, line: int, draft: Draft) -> Relation:
    place = f"{path} line {line}"
    try:
        arg1, arg2 = (read_spans(block[name]["span"], place) for name in ("arg1", "arg2"))
        marked = block["connective"]["span"] if "explicit" in block else ""
        code, name = block["sense"]["relno"], simplify(block["sense"]["content"])
    except KeyError as error:
        raise DiscourseError(
            f"{place}: the relation has no {error.args[0]}. If the file was cut short, copy it again."
        ) from None
    expected = [known for known, (title, _) in CODES.items() if title == name]
    clashes = code not in expected if expected else code in CODES and CODES[code][0] not in name
    if clashes or not re.fullmatch(r"[1-4](-\d+)*", code):
        raise DiscourseError(
            f"{place}: sense {code[:20]} is not {name[:20]} in HIT-CDTB 1.0. An older numbering "
            "with six classes exists: use the 1.0 release, or correct the code."
        )
    draft.codes[code] += 1
    kind = "Explicit" if "explicit" in block else "Implicit"
    connective = read_spans(marked, place) if "." in marked else ()
    return Relation(kind, (label_of(code),), arg1, arg2, connective, line)


def _matches(section: dict[str, str], spans: Spans, text: str) -> bool:
    quoted = re.sub(r"[\s;]", "", section.get("content", ""))
    return re.sub(r"[\s;]", "", "".join(text[a:b] for a, b in spans)).startswith(quoted)
