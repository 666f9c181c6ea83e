"""The notebooks that read a corpus, what each needs from it, and how long it takes."""

from typing import NamedTuple

from discourse_core.corpora.corpus import NEEDS, Corpus
from discourse_core.text.languages import CHINESE, ENGLISH

EN, ZH = ENGLISH.code, CHINESE.code
BRIEF = 6  # seconds, for a notebook on the sample or on no corpus


class Experiment(NamedTuple):
    language: str
    needs: tuple[str, ...]  # keys of corpus.NEEDS
    seconds: int  # roughly, on the open corpus and one core. A build starts the longest first.
    training: int = 0  # the seconds more that it takes if it cannot score a shipped model
    encoder: bool = False  # needs the encoder extra

    def missing_from(self, corpus: Corpus) -> list[str]:
        return [NEEDS[need] for need in self.needs if need not in corpus.provides()]


EXPERIMENTS = {
    "zh_encoder": Experiment(ZH, ("pairs",), 1200, encoder=True),
    "en_encoder": Experiment(EN, ("text", "non-explicit"), 150, training=4000, encoder=True),
    "zh_network": Experiment(ZH, ("text", "non-explicit"), 60, training=4000, encoder=True),
    "finetuning": Experiment(EN, ("text", "non-explicit"), 120, encoder=True),
    "prompting": Experiment(EN, ("non-explicit",), 120, encoder=True),
    "en_raw": Experiment(EN, ("text", "non-explicit"), 10, training=60),
    "en_small": Experiment(EN, ("text", "non-explicit"), 18),
    "zh_fine": Experiment(ZH, ("pairs",), 85),
    "zh_coarse": Experiment(ZH, ("pairs",), 18),
    "zh_features": Experiment(ZH, ("pairs",), 30),
    "zh_sweep": Experiment(ZH, ("pairs",), 25),
    "zh_parsing": Experiment(ZH, ("pairs", "text", "non-explicit"), 20, training=60),
    "en_improved": Experiment(EN, ("text", "trees", "dependencies", "non-explicit"), 50),
    "zh_improved": Experiment(ZH, ("pairs",), 55),
    "en_parser": Experiment(EN, ("text", "trees", "non-explicit"), 22),
    "en_gap": Experiment(EN, ("text", "trees", "non-explicit"), 18),
    "en_arguments": Experiment(EN, ("text", "trees"), 15),
    "en_connectives": Experiment(EN, ("text", "trees"), 12),
    "en_evaluation": Experiment(EN, ("text", "trees", "non-explicit"), 12),
    "zh_evaluation": Experiment(ZH, ("pairs",), 10),
    "zh_gap": Experiment(ZH, ("pairs",), 12),
    "lab_feature": Experiment(ZH, ("pairs",), 10),
    "en_disrpt": Experiment(EN, ("non-explicit",), 9),
    "en_filter": Experiment(EN, ("text", "non-explicit"), 8),
    "en_non_explicit": Experiment(EN, ("non-explicit",), 10),
    "your_texts": Experiment(EN, ("text", "non-explicit"), 8),
    "zh_markers": Experiment(ZH, ("marked pairs",), 8),
    "zh_relations": Experiment(ZH, ("pairs",), 6),
}
