"""The notebooks that read a corpus, and what each needs from it."""

from typing import NamedTuple


class Experiment(NamedTuple):
    language: str
    needs: tuple[str, ...]  # keys of corpus.NEEDS
    encoder: bool = False  # needs the encoder extra


# Longest first, so that the notebooks that run side by side finish together.
EXPERIMENTS = {
    "zh_fine": Experiment("zh", ("pairs",)),
    "zh_coarse": Experiment("zh", ("pairs",)),
    "zh_features": Experiment("zh", ("pairs",)),
    "en_parser": Experiment("en", ("text", "trees", "non-explicit")),
    "en_arguments": Experiment("en", ("text", "trees")),
    "en_connectives": Experiment("en", ("text", "trees")),
    "en_filter": Experiment("en", ("text", "non-explicit")),
    "en_non_explicit": Experiment("en", ("non-explicit",)),
    "zh_markers": Experiment("zh", ("marked pairs",)),
    "zh_relations": Experiment("zh", ("pairs",)),
}
