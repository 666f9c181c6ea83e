"""Raw text as people type it. The files under cases/ are model-written."""

import re
import runpy
import textwrap
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from discourse_core import DiscourseError, parse
from discourse_core.text import find_language, read_document
from discourse_core.text.stops import SHIPPED


def case(name):
    return (Path(__file__).parents[2] / "cases/text" / name).read_text(encoding="utf-8")


def sentences(text, language="en", markdown=False):
    document = read_document(text, language, markdown=markdown)
    return [" ".join(document.words[i] for i in sentence) for sentence in document.sentences]


def connectives(text, markdown=False):
    found = parse(text, markdown=markdown)
    return [found.quote(r.connective) for r in found if r.explicit]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        (case("zh-latin-terms.txt"), "zh"),
        ("因为 GPU out of memory 所以 job failed", "zh"),
        ("Python 很好用", "zh"),
        ("详见 https://example.org/a/b/c?d=e 因为很长", "zh"),
        (case("en-chinese-quote.txt"), "en"),
        (case("en-place-names.txt"), "en"),
        ("Confucius said 己所不欲，勿施于人, so we were kind.", "en"),
        ("The sign read Добро пожаловать в наш город, so we went in.", "en"),
        ("α is large because β is small", "en"),
        ("In 1997 she married José María Fernández de la Peña, a notary.", "en"),
        ("Old mill in Księży Młyn", "en"),
        ("Søren Østergård, Bøgevej 4, post@bøgevej.dk", "en"),
        ("Zero, I got zero plus zero.", "en"),
        ("OK", "en"),
        ("", "en"),
    ],
)
def test_language(text, language):
    assert find_language(text) == language


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (case("portuguese.txt"), "Portuguese"),
        ("Ich blieb zu Hause, weil es regnete.", "German"),
        ("ICH BLIEB ZU HAUSE, WEIL ES REGNETE.", "German"),
        ("No fui a la playa porque estaba lloviendo.", "Spanish"),
        ("雨が降ったので、家にいました。", "Japanese"),
        ("Мы остались дома, потому что шёл дождь.", "Russian"),
    ],
)
def test_another_language_is_refused_by_name(text, name):
    with pytest.raises(DiscourseError, match=name):
        parse(text)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("zh-latin-terms.txt", ["因为 … 所以"]),
        ("en-chinese-quote.txt", ["because", "However"]),
        ("en-place-names.txt", ["because"]),
        ("en-broken-words.txt", ["be-\ncause", "Never-\ntheless"]),
        ("en-heading.md", ["because", "However"]),
    ],
)
def test_connectives_are_found(name, expected):
    assert connectives(case(name), name.endswith(".md")) == expected


@pytest.mark.parametrize("name", ["zh-ascii-marks.txt", "zh-fullwidth-stop.txt"])
def test_chinese_with_western_marks(name):
    assert parse(case(name)) == parse(re.sub("[.．]", "。", case(name)).replace(",", "，"))
    assert "因为 … 所以" in connectives(case(name))


def test_western_marks_inside_chinese_numbers_and_names_stay():
    assert len(sentences("他花了3.5元和1,000元,用Node.js写的...很快.", "zh")) == 1


@pytest.mark.parametrize(
    "text",
    [
        "The bound holds because Eq. 3 is convex. | We drove to Sault Ste. Marie because it was open.",
        case("en-inline-list.txt").strip(),
        "Do this: 1. Open it, 2. Shut it. | We got 7. | Then we left.",
        "Gov. Brown met Lt. Col. Jones on Jan. 5 at approx. noon.",
        "Msgr. Kelly met Pres. Brown and Cmdt. Okafor. | Then they left.",
        "Mhm. | Kim said so.",
        "See Sec. 4, Thm. 2 and Ch. 7 (cf. Li et al. 2020, pp. 3-4).",
        "She was in the U.S. | The rest bought pears, figs, etc. | Then we left.",
        "we left. | it rained. | nobody came",
        '"Why?" he asked. | I met Kim. | Marie left.',
    ],
)
def test_sentence_ends(text):
    document = read_document(text.replace("| ", ""), "en")
    assert " | ".join(document.quote(document.spans(s)) for s in document.sentences) == text


def test_the_shipped_stops_are_what_the_training_part_gives(gdtb, tmp_path):
    script = runpy.run_path(Path(__file__).parents[3] / "scripts/learn_stops.py")
    script["learn_stops"](gdtb.part("train").documents, tmp_path / "stops.json")
    learned, shipped = (p.read_text(encoding="utf-8") for p in (tmp_path / "stops.json", SHIPPED))
    assert learned.partition('"words"')[2] == shipped.partition('"words"')[2]
    assert learned.count("\n") == pytest.approx(shipped.count("\n"), rel=0.05)


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("bullet", ["-", "*", "•", "1."])
def test_a_list_completes_its_connective(gap, bullet):
    text = case("en-list-after-connective.txt").replace(":\n", ":" + gap).replace("-", bullet)
    found = parse(text)
    assert found.quote(found[0].connective) == "because"
    assert "the road was closed" in found.quote(found[0].arg2)


def test_markup_is_in_no_token():
    text = (
        "---\ntitle: So\n---\n# Because\n\nWe **left**, [so](http://a.b) `x` ran.![An](a.png)\n\n"
        "Later\n=====\n\n> It is <i>café</i>\n> noir.\n\n```\nif a: b\n```\n\n|a|b|\n|-|-|\n|c|d|\n"
    )
    assert sentences(text, markdown=True) == ["We left , so x ran .", "It is café noir ."]


@pytest.mark.parametrize(
    "text", ["    We left.", "\tWe left.", "We left.\n-----", "~~~~~~~\nWe left.", "---\nWe left.\n---"]
)  # fmt: skip
def test_plain_text_is_not_lost_for_looking_like_markdown(text):
    assert "We left ." in " ".join(sentences(text))


def test_broken_words_and_ligatures():
    assert sentences("A well-\nknown ﬁle, be\u00adcause how-\r\n ever.") == [
        "A well - known file , because however ."
    ]


def test_a_sentence_a_line_is_read_as_if_joined():
    text = case("en-sentence-a-line.txt")
    assert parse(text) == parse(text.replace("\n", " ")) != []


def test_a_paragraph_a_line_keeps_its_paragraphs():
    text = "We left early. It had rained all through the night and all of the day.\nShe stayed. It was warm."
    assert read_document(f"{text[:15] * 9}{text}", "en").paragraphs[-3:] == (0, 1, 1)


def test_an_indent_opens_a_paragraph():
    text = "  We left early, as it had rained for\nmost of the day and all of the night.\n  She stayed."
    assert read_document(text, "en").paragraphs == (0, 1)


@pytest.mark.parametrize("width", [30, 72, 140, 300])
def test_wrapping_at_any_width(width):
    text = " ".join(f"Then Kim saw {n} {'very ' * (n % 7)}old birds fly by." for n in range(200))
    wrapped = read_document(textwrap.fill(text, width), "en")
    assert set(wrapped.paragraphs) == {0} and len(wrapped.sentences) == 200


@given(
    st.lists(
        st.sampled_from([*"aB.,- \n\r\t#*`>[](é因。1:|&;\ufeff\u00ad", "&amp;", "<i>", "```"])
    ),
    st.sampled_from(["en", "zh"]),
    st.booleans(),
)
def test_tokens_are_in_order_and_each_in_one_sentence(pieces, language, markdown):
    document = read_document(text := "".join(pieces), language, markdown=markdown)
    edges = [edge for token in document.tokens for edge in token]
    assert edges == sorted(edges) and max(edges, default=0) <= len(text) and all(document.words)
    assert [i for s in document.sentences for i in s] == list(range(len(document.tokens)))
