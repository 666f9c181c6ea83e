"""Why a labeller decided as it did, and where it goes wrong."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from discourse_book.display.chinese import gloss_marker, pinyin
from discourse_core.chinese.labeller import PaperLabeller
from discourse_core.display.html import BLUE, ORANGE, Html, escape, quoted, scrolling
from discourse_core.document import UnitPair
from discourse_core.text import HAN


def contributions(labeller: PaperLabeller, pair: UnitPair) -> tuple[str, str, dict[str, float]]:
    """The best label, the runner-up, and what each feature adds to the lead of the best."""
    row = labeller.features_.transform([pair])
    models = labeller.model_.estimators_
    signs = [(models[0], -1), (models[0], 1)] if len(models) == 1 else [(m, 1) for m in models]
    scores = [sign * model.decision_function(row)[0] for model, sign in signs]
    second, best = np.argsort(scores)[-2:]
    weights = [signs[at][1] * signs[at][0].coef_[0, row.indices] for at in (best, second)]
    names = labeller.features_.get_feature_names_out()[row.indices]
    lead = (weights[0] - weights[1]) * row.data
    return labeller.classes_[best], labeller.classes_[second], dict(zip(names, lead, strict=True))


def _has_named_weights(labeller: Any) -> bool:
    """A reader's own classifier may have no weights, and their own features no names."""
    if not isinstance(labeller, PaperLabeller) or labeller.estimator is not None:
        return False
    try:
        labeller.features_.get_feature_names_out()
    except AttributeError:
        return False
    return True


def draw_decision(labeller: Any, pair: UnitPair, top: int = 8) -> Html:
    """The features that weighed most, for the prediction or against it."""
    if not _has_named_weights(labeller):
        (label,) = labeller.predict([pair])
        return Html(
            f"<p>Predicted <strong>{escape(label)}</strong>. Weights are shown only for the "
            "paper's classifier, on features that have names.</p>"
        )
    best, second, lead = contributions(labeller, pair)
    strongest = sorted(lead.items(), key=lambda item: -abs(item[1]))[:top]
    scale = 60 / max([abs(value) for _, value in strongest] + [1e-9])
    rows = ""
    for name, value in strongest:
        word = "".join(HAN.findall(name))
        sound = f"{pinyin(word)} ‘{gloss_marker([word])}’".removesuffix(" ‘’")
        rows += (
            f'<tr><td style="text-align:left">{escape(name.replace("__", ": "))} <i>{sound}</i></td>'
            f'<td>{value:+.2f}</td><td style="text-align:left;white-space:nowrap"><span style="'
            f"display:inline-block;height:.8em;width:{abs(value) * scale:.0f}px;background:"
            f'{BLUE if value > 0 else ORANGE}"></span> {escape(best if value > 0 else second)}'
            "</td></tr>"
        )
    return Html(
        f"<p>Predicted <strong>{escape(best)}</strong>, ahead of {escape(second)}.</p>"
        + scrolling(
            '<table><thead><tr><th style="text-align:left">feature</th><th>weight</th>'
            f'<th style="text-align:left">speaks for</th></tr></thead><tbody>{rows}</tbody></table>'
        )
    )


def draw_confusions(
    gold: Any,
    predicted: Any,
    examples: Sequence[Html | None] | None = None,
    each: int = 1,
    corner: str = "gold\xa0↓ predicted\xa0→",
) -> Html:
    """A confusion matrix whose cells open to examples. It needs no script and no server."""
    gold, predicted = np.asarray(gold), np.asarray(predicted)
    labels = sorted({*gold.tolist(), *predicted.tolist()})
    head = "".join(
        f'<th scope="col" style="text-align:center"><span>{escape(label)}</span></th>'
        for label in labels
    )
    body = ""
    for truth in labels:
        body += f'<tr><th scope="row" style="text-align:left">{escape(truth)}</th>'
        for guess in labels:
            members = np.flatnonzero((gold == truth) & (predicted == guess)).tolist()
            shade = int(150 * len(members) / max((gold == truth).sum(), 1))
            content = f"{len(members):,}"
            if shown := [e.markup for at in members if examples and (e := examples[at])][:each]:
                content = _opening(content, f"Row {truth}, column {guess}", "".join(shown))
            body += f'<td style="background:{BLUE}{shade:02x};text-align:center">{content}</td>'
        body += "</tr>"
    table = scrolling(
        f'<table class="confusions"><thead><tr><th>{escape(corner)}</th>{head}</tr></thead>'
        f"<tbody>{body}</tbody></table>"
    )
    if examples and any(examples):
        table = quoted("<p><strong>Click a count</strong> to read an example.</p>") + table
    return Html(table)


def _opening(count: str, title: str, examples: str) -> str:
    """A count that unfolds to its examples. The book's script opens them over the page instead.

    A popover would not do here: JupyterLab strips it from a notebook that it does not trust.
    """
    fold = '<details><summary style="cursor:pointer;white-space:nowrap">'
    sheet = (
        '</summary><div style="min-width:18em;text-align:left;white-space:normal">'
        f"<p><strong>{escape(title)}</strong></p>{examples}</div></details>"
    )
    return quoted(fold) + count + quoted(sheet)
