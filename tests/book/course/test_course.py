"""The students' copies, and the labs."""

import re
from pathlib import Path

import nbformat
import pytest
from sklearn.metrics import cohen_kappa_score

from discourse_book.course.exercises import EXERCISES
from discourse_book.course.labs.agreement import compare
from discourse_book.course.labs.features import Bench, practice_corpus, show_gains
from discourse_book.course.marking.handin import RUBRICS, rubric_of
from discourse_book.course.marking.writing import written_answers
from discourse_book.publishing.prose import recorded_pages
from discourse_book.publishing.students import write_course
from discourse_book.study.sources import read_notebooks
from discourse_core.chinese.features import Feature
from discourse_core.evaluation.crossval import make_task
from discourse_core.owned import OwnedFolder

STORED = Path(__file__).parents[2] / "stored"
SOURCES = read_notebooks()


@pytest.fixture(scope="module")
def pages():
    return recorded_pages()


@pytest.fixture(scope="module")
def course(tmp_path_factory, pages):
    folder = tmp_path_factory.mktemp("course")
    write_course(folder, pages)
    return folder


def test_students_get_every_exercise_and_no_solution(course):
    assert {path.stem for path in course.glob("*.ipynb")} == {*SOURCES, "start"}
    assert {criterion.name for name in SOURCES for criterion in rubric_of(name)} >= {*EXERCISES}
    for path in course.rglob("*.ipynb"):
        assert not re.search(r"assert check|\{cite|\{%", path.read_text("utf-8")), path


def test_every_link_in_the_students_copy_leads_somewhere(course):
    links = 0
    for path in course.rglob("*.ipynb"):
        prose = "\n".join(c.source for c in nbformat.read(path, 4).cells if c.cell_type != "code")
        for target in re.findall(r"\]\((?!\w+:)([^)#\s]+)[^)\s]*\)", prose):
            assert (path.parent / target).is_file(), (path.name, target)
            links += 1
    assert links > 100


def test_the_students_copy_has_no_book_and_no_teachers_page(course):
    assert not list(course.rglob("teaching*"))
    for path in course.rglob("*.ipynb"):
        found = re.findall(
            r"(?i).{0,30}\b(?:the|this) book\b|For teachers", path.read_text("utf-8")
        )
        assert not found, path.name


def test_an_earlier_release_s_folder_is_carried_on_with(tmp_path, discourse):
    OwnedFolder(tmp_path).write({"book/teaching.ipynb": "{}", "primer.ipynb": "{}"})
    work = (STORED / "lab_parse-0.3.ipynb").read_bytes()
    (tmp_path / "lab_parse.ipynb").write_bytes(work)
    assert "python -m discourse_book.upgrade" in discourse("students", tmp_path)[1]
    assert (tmp_path / "lab_parse.ipynb").read_bytes() == work
    assert not (tmp_path / "book/teaching.ipynb").exists()
    assert (tmp_path / "primer.ipynb").read_text("utf-8") != "{}"


def test_a_second_run_keeps_work_and_restores_what_is_missing(tmp_path, pages):
    write_course(tmp_path, pages)
    (tmp_path / "primer.ipynb").write_text("a student's work", "utf-8")
    (tmp_path / "trees.ipynb").unlink()
    assert write_course(tmp_path, pages)[1] == ["primer.ipynb"]
    assert (tmp_path / "primer.ipynb").read_text("utf-8") == "a student's work"
    assert (tmp_path / "trees.ipynb").exists()


@pytest.mark.parametrize("name", RUBRICS)
def test_each_written_criterion_has_its_answer_cell(name):
    cells = SOURCES[name].cells
    found = {question: answer.text for question, answer in written_answers(cells, cells).items()}
    assert found == {c.name: "" for c in RUBRICS[name] if not c.test}
    assert sum(criterion.points for criterion in RUBRICS[name]) == 20


def test_a_right_kappa_survives_resamples_with_one_label():
    def kappa(first, second):
        chance = sum(map(second.count, first)) / len(first) ** 2
        observed = sum(a == b for a, b in zip(first, second, strict=True)) / len(first)
        return (observed - chance) / (1 - chance)

    pairs, mine, theirs = [("a", "b")] * 12, ["exp"] * 11 + ["con"], ["exp"] * 10 + ["con"] * 2
    assert (
        f"κ = {cohen_kappa_score(mine, theirs):.2f} ["
        in compare(pairs, mine, theirs, kappa, 0).markup
    )
    assert "0/0" in compare(pairs, "exp " * 12, "exp " * 12, kappa, 0).markup
    assert "has 11 labels" in compare(pairs, mine[1:], theirs, kappa, 0).markup


def test_the_practice_set_leaves_room_to_gain_and_a_stub_is_no_finding():
    class Stub(Feature):
        columns = ("nothing",)

        def values(self, pair):
            return [0]

    task = make_task(practice_corpus())
    assert len({pair.first for pair in task.pairs}) == len(task) == 200
    bench = Bench(task, c=1.0)
    assert 0.35 < bench.without["words and markers"].accuracy.value < 0.8
    assert set(task.folds[bench.reserved]) == {3, 4}
    assert "nothing to test" in show_gains(bench, {"stub": Stub()}).markup
