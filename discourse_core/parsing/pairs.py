"""Label given pairs of units, in either language."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from discourse_core.corpora.senses import in_text_order
from discourse_core.document import Relation, Span, UnitPair, coarse
from discourse_core.improved.labeller import Label
from discourse_core.improved.labelling.features import forget
from discourse_core.improved.parser import Parser
from discourse_core.parsing.models import Choice
from discourse_core.text import read_document


def label_batch(batch: Sequence[tuple[UnitPair, str]], choice: Choice) -> list[Label]:
    """A label for each pair, which comes with its language."""
    labels: dict[int, Label] = {}
    for language in {language for _, language in batch}:
        members = [at for at, (_, own) in enumerate(batch) if own == language]
        model, pairs = choice.model(language), [batch[at][0] for at in members]
        if model.labeller:
            found = model.labeller.label(pairs)
            forget()
        else:
            found = _with_parser(choice.parser(language), pairs)
        labels.update(zip(members, found, strict=True))
    return [labels[at] for at in range(len(batch))]


def _with_parser(parser: Parser, pairs: Sequence[UnitPair]) -> list[Label]:
    """The parser finds any connective that joins the units, and its sense stage does the rest."""
    documents = [read_document(f"{pair.first} {pair.second}", parser.language) for pair in pairs]
    relations = []
    for pair, document, found in zip(pairs, documents, parser.predict(documents, 1), strict=True):
        cut = len(pair.first)
        first, second = (Span(0, cut),), (Span(cut + 1, len(document.text)),)
        joining = [r for r in found if (r.arg1[-1].start < cut) != (r.arg2[-1].start < cut)]
        relation = Relation("Implicit", (), first, second)
        if joining:
            best = max(joining, key=lambda r: r.probability or 0)
            arg1, arg2 = (first, second) if best.arg1[-1].start < cut else (second, first)
            relation = replace(best, arg1=arg1, arg2=arg2)
        relations.append([relation])
    labels = []
    for [relation], [chances] in zip(
        relations, parser.sense_probabilities(documents, relations), strict=True
    ):
        subtypes = {in_text_order(s, relation.arg1 < relation.arg2): p for s, p in chances.items()}
        classes: Counter[str] = Counter()
        for subtype, chance in subtypes.items():
            classes[coarse(subtype)] += chance  # type: ignore[assignment]
        top, fine = classes.most_common(1)[0][0], max(subtypes, key=subtypes.__getitem__)
        labels.append(Label(top, round(classes[top], 4), fine, round(subtypes[fine], 4)))
    return labels
