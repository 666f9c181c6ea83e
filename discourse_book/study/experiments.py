"""The notebooks that read a corpus, and what each needs from it."""

from typing import NamedTuple

from discourse_core.corpora.corpus import NEEDS, Corpus
from discourse_core.text.languages import CHINESE, ENGLISH

EN, ZH = ENGLISH.code, CHINESE.code


class Experiment(NamedTuple):
    language: str
    needs: tuple[str, ...]  # keys of corpus.NEEDS
    encoder: bool = False  # needs the encoder extra

    def missing_from(self, corpus: Corpus) -> list[str]:
        return [NEEDS[need] for need in self.needs if need not in corpus.provides()]


# Longest first, so that the notebooks that run side by side finish together.
EXPERIMENTS = {
    "zh_encoder": Experiment(ZH, ("pairs",), encoder=True),
    "en_encoder": Experiment(EN, ("text", "non-explicit"), encoder=True),
    "zh_network": Experiment(ZH, ("text", "non-explicit"), encoder=True),
    "finetuning": Experiment(EN, ("text", "non-explicit"), encoder=True),
    "prompting": Experiment(EN, ("non-explicit",), encoder=True),
    "en_raw": Experiment(EN, ("text", "non-explicit")),
    "zh_fine": Experiment(ZH, ("pairs",)),
    "zh_coarse": Experiment(ZH, ("pairs",)),
    "zh_features": Experiment(ZH, ("pairs",)),
    "zh_sweep": Experiment(ZH, ("pairs",)),
    "zh_parsing": Experiment(ZH, ("pairs", "text", "non-explicit")),
    "en_improved": Experiment(EN, ("text", "trees", "dependencies", "non-explicit")),
    "zh_improved": Experiment(ZH, ("pairs",)),
    "en_parser": Experiment(EN, ("text", "trees", "non-explicit")),
    "en_gap": Experiment(EN, ("text", "trees", "non-explicit")),
    "en_arguments": Experiment(EN, ("text", "trees")),
    "en_connectives": Experiment(EN, ("text", "trees")),
    "en_evaluation": Experiment(EN, ("text", "trees", "non-explicit")),
    "zh_evaluation": Experiment(ZH, ("pairs",)),
    "zh_gap": Experiment(ZH, ("pairs",)),
    "lab_feature": Experiment(ZH, ("pairs",)),
    "en_disrpt": Experiment(EN, ("non-explicit",)),
    "en_filter": Experiment(EN, ("text", "non-explicit")),
    "en_non_explicit": Experiment(EN, ("non-explicit",)),
    "your_texts": Experiment(EN, ("text", "non-explicit")),
    "zh_markers": Experiment(ZH, ("marked pairs",)),
    "zh_relations": Experiment(ZH, ("pairs",)),
}
