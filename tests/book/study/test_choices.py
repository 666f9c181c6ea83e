"""A bad choice is refused, in the same words from Python and from a notebook."""

import pytest
from sklearn.svm import LinearSVC

from discourse_book.study.parameters import validate
from discourse_core import DiscourseError
from discourse_core.chinese.features import make_features
from discourse_core.chinese.labeller import PaperLabeller
from discourse_core.chinese.linking import resolve
from discourse_core.english.arguments import ArgumentLabeller
from discourse_core.english.parser import make_parser
from discourse_core.evaluation.crossval import make_task
from discourse_core.evaluation.reports import ParserReport


def refusal(function, *arguments, **named):
    with pytest.raises(DiscourseError) as error:
        function(*arguments, **named)
    return str(error.value)


@pytest.mark.parametrize(
    "choice",
    [
        *({"matching": "Contained"}, {"drops": "all"}, {"inventory": "PDTB2"}, {"c": 0.0}),
        *({"contested": "Arg1"}, {"label_share": 2.0}, {"min_share": 1.0}),
    ],
)
def test_the_parsers_choices(choice):
    assert refusal(make_parser, **choice) == refusal(validate, choice)


def test_the_other_choices(chinese, english):
    dev, task = english.part("dev"), make_task(chinese)
    assert refusal(ParserReport, dev, scorer="oficial") == refusal(validate, {"scorer": "oficial"})
    assert refusal(make_features, ["F9"]) == refusal(validate, {"features": "F9"})
    for choice in {"class_weight": "none"}, {"c_grid": [-1.0]}, {"repeats": 0}:
        fit = PaperLabeller(**choice).fit
        assert refusal(fit, task.pairs, task.labels) == refusal(validate, choice)
    assert "'coarse', 'fine'" in refusal(make_task, chinese, "Coarse")
    assert "'pair-once'" in refusal(resolve, [], ["pair_once"])
    assert "'equal'" in refusal(ArgumentLabeller(matching="Equal").fit, dev)
    assert "LinearSVC()" in refusal(make_parser, estimator=LinearSVC)
    assert "folds" in refusal(chinese.part, "train")
    assert "train, dev" in refusal(english.part, "validation")
