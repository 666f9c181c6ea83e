"""The notebooks that read a corpus, and what each needs from it."""

from typing import NamedTuple


class Experiment(NamedTuple):
    language: str
    needs: tuple[str, ...]  # keys of corpus.NEEDS
    encoder: bool = False  # needs the encoder extra


# Longest first, so that the notebooks that run side by side finish together.
EXPERIMENTS = {
    "zh_encoder": Experiment("zh", ("pairs",), encoder=True),
    "en_encoder": Experiment("en", ("text", "non-explicit"), encoder=True),
    "zh_network": Experiment("zh", ("text", "non-explicit"), encoder=True),
    "finetuning": Experiment("en", ("text", "non-explicit"), encoder=True),
    "prompting": Experiment("en", ("non-explicit",), encoder=True),
    "en_raw": Experiment("en", ("text", "non-explicit")),
    "zh_fine": Experiment("zh", ("pairs",)),
    "zh_coarse": Experiment("zh", ("pairs",)),
    "zh_features": Experiment("zh", ("pairs",)),
    "zh_sweep": Experiment("zh", ("pairs",)),
    "zh_parsing": Experiment("zh", ("pairs", "text", "non-explicit")),
    "en_improved": Experiment("en", ("text", "trees", "dependencies", "non-explicit")),
    "zh_improved": Experiment("zh", ("pairs",)),
    "en_parser": Experiment("en", ("text", "trees", "non-explicit")),
    "en_gap": Experiment("en", ("text", "trees", "non-explicit")),
    "en_arguments": Experiment("en", ("text", "trees")),
    "en_connectives": Experiment("en", ("text", "trees")),
    "en_evaluation": Experiment("en", ("text", "trees", "non-explicit")),
    "zh_evaluation": Experiment("zh", ("pairs",)),
    "zh_gap": Experiment("zh", ("pairs",)),
    "lab_feature": Experiment("zh", ("pairs",)),
    "en_disrpt": Experiment("en", ("non-explicit",)),
    "en_filter": Experiment("en", ("text", "non-explicit")),
    "en_non_explicit": Experiment("en", ("non-explicit",)),
    "your_texts": Experiment("en", ("text", "non-explicit")),
    "zh_markers": Experiment("zh", ("marked pairs",)),
    "zh_relations": Experiment("zh", ("pairs",)),
}
