"""Learn where English sentences end, from the training part of GUM, and write ``stops.json``."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from discourse_core import load_corpus
from discourse_core.document import Document
from discourse_core.files import writing
from discourse_core.text.english import tokenise
from discourse_core.text.stops import SHIPPED, Stops, find_stops

FOLDS = 5
STRENGTH = 3.0  # the regression's C
# These stand before a name, so nothing in their look tells them from the end of a sentence.
TITLES = """
    abp adm ald amb assoc asst atty brig capt cdr cf chas cllr cmdr col cpl det dr drs engr ens fr
    ft gen geo gov govs hon insp lieut lt maj messrs mgr mme mmes mr mrs ms msgr mt mx pfc pres prof
    profs pvt rep rev revd sen sens sgt smt spc sra srta st ste supt thos treas ven vs wm
""".split()


def learn_stops(documents: Sequence[Document], path: Path = SHIPPED) -> None:
    """Fit the model to the documents' own sentences, and save it as JSON."""
    examples: list[tuple[list[str], bool]] = []
    for fold in range(FOLDS):
        # Each document is seen with the words of the others, so that new words stay new.
        kinds = word_kinds([d for at, d in enumerate(documents) if at % FOLDS != fold])
        # The fewer abbreviations it is told of, the more it must learn what they look like.
        untold = {word: kind for word, kind in kinds.items() if kind != "abbreviation"}
        for at, document in enumerate(documents[fold::FOLDS]):
            examples += _examples(document, document.text, Stops(kinds, {}))
            examples += _examples(document, document.text, Stops(untold, {}), named=False)
            examples += _examples(document, _in_haste(document.text, kinds, at), Stops(kinds, {}))
    features, ends = zip(*examples, strict=True)
    counts = Counter(feature for example in features for feature in example)
    table = DictVectorizer(sparse=True)
    rows = table.fit_transform({f: 1 for f in example if counts[f] > 3} for example in features)
    rows.indices, rows.indptr = rows.indices.astype("int32"), rows.indptr.astype("int32")
    model = LogisticRegression(C=STRENGTH, fit_intercept=False, max_iter=1000).fit(rows, ends)
    weights = zip(table.feature_names_, model.coef_[0].tolist(), strict=True)
    kinds = word_kinds(documents)
    stored = {
        "words": {
            kind: " ".join(sorted(word for word in kinds if kinds[word] == kind))
            for kind in sorted(set(kinds.values()))
        },
        "weights": {name: round(weight, 2) for name, weight in weights if abs(weight) > 0.1},
    }
    with writing(path) as file:
        json.dump(stored, file, indent=0, sort_keys=True)


def word_kinds(documents: Sequence[Document]) -> dict[str, str]:
    """Whether each word is mostly written with a stop, in lower case, or with a capital."""
    dotted: Counter[str] = Counter()
    lower: Counter[str] = Counter()
    capital: Counter[str] = Counter()
    for document in documents:
        openers = {sentence.start for sentence in document.sentences}
        for word in {w for at, w in enumerate(document.words) if at not in openers or "." in w}:
            if re.fullmatch(r"[A-Za-z]+\.?", word):
                counter = dotted if "." in word else lower if word.islower() else capital
                counter[word.lower().rstrip(".")] += 1
    kinds = dict.fromkeys(capital, "name")
    kinds |= {word: "common" for word, count in lower.items() if count >= capital[word] / 2}
    short = [word for word, count in dotted.items() if count >= lower[word] + capital[word]]
    return kinds | dict.fromkeys(short, "abbreviation") | dict.fromkeys(TITLES, "title")


def _in_haste(text: str, kinds: dict[str, str], turn: int) -> str:
    """The text without any capitals or, by turns, without those after a common word's stop."""
    if turn % 2:
        return re.sub("[A-Z]", lambda capital: capital[0].lower(), text)
    return re.sub(
        r"(\w+)\. [A-Z](?=[a-z])",
        lambda found: (
            found[1] + found[0][-3:].lower() if kinds.get(found[1]) == "common" else found[0]
        ),
        text,
    )


def _examples(
    document: Document, text: str, model: Stops, named: bool = True
) -> Iterator[tuple[list[str], bool]]:
    starts = {document.tokens[sentence.start].start for sentence in document.sentences}
    for paragraph in re.finditer(r".+", text):
        tokens, words = tokenise(paragraph[0])
        for stop in find_stops(tokens, words):
            if stop.spaced:
                features = [f for f in model.features(words, stop) if named or " last=" not in f]
                yield features, paragraph.start() + tokens[stop.next].start in starts


if __name__ == "__main__":
    learn_stops(load_corpus(language="en").part("train").documents)
