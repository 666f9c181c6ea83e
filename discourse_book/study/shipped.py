"""When a chapter on our own systems may score the model that comes with the package."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from discourse_book.study.run import Run

TRAINED_WITH = {"seed": 0, "splits": None, "folds": 5}


def must_train(run: "Run") -> bool:
    """Whether the run asks for anything but what the shipped models were trained on.

    Under other splits or folds, they would be scored on their own training documents.
    """
    changed = any(run.parameters.get(name, usual) != usual for name, usual in TRAINED_WITH.items())
    other_data = run.corpus.source != "open" or bool(run.senses)
    return run.parameters["retrain"] or changed or other_data
