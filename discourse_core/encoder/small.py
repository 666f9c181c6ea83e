"""The small network as a parser. Its file holds all of it, and it parses without PyTorch."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Self

from discourse_core.encoder.pointing import PointingParser
from discourse_core.encoder.vocabulary import Vocabulary
from discourse_core.errors import DiscourseError
from discourse_core.learning.arrays import Array
from discourse_core.learning.pretrained import require_extra

if TYPE_CHECKING:
    from discourse_core.encoder.network import Network

SLOWER_FUSED = ["SkipLayerNormFusion"]  # its kernel is slower than the two steps apart


@dataclass(repr=False)
class Graphs:
    """Each step of ``steps.py`` with its weights, in the ONNX format."""

    read_pieces: bytes
    read_tokens: bytes
    find_pairs: bytes
    name_senses: bytes


class OnnxRuntime:
    def __init__(self, graphs: Graphs, vocabulary: Vocabulary) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # the products are too small to share; --jobs shares texts
        options.log_severity_level = 3  # errors alone
        self.vocabulary = vocabulary
        try:
            self.sessions = {
                step: onnxruntime.InferenceSession(
                    graph, options, ["CPUExecutionProvider"], disabled_optimizers=SLOWER_FUSED
                )
                for step, graph in vars(graphs).items()
            }
        except Exception as error:  # its exceptions have no base class of their own
            raise DiscourseError("The model's network is damaged. Copy the file again.") from error
        self.inputs = {
            step: [given.name for given in session.get_inputs()]
            for step, session in self.sessions.items()
        }

    def run(self, step: str, *arrays: Array) -> list[Array]:
        return self.sessions[step].run(None, dict(zip(self.inputs[step], arrays, strict=True)))


@dataclass(kw_only=True)
class SmallParser(PointingParser):
    """The default parser. ``load_parser(language)`` gives one, and ``fine_tune`` trains it further."""

    vocabulary: Vocabulary
    graphs: Graphs = field(repr=False)
    configuration: str = field(repr=False)  # of the encoder, as ``transformers`` writes it

    @cached_property
    def runtime(self) -> OnnxRuntime:
        return OnnxRuntime(self.graphs, self.vocabulary)

    def to_train(self, dropout: float) -> Network:
        require_extra()
        from discourse_core.encoder.export import restore

        return restore(self.graphs, self.configuration, self.vocabulary, len(self.senses), dropout)

    def with_network(self, network: Network) -> Self:
        from discourse_core.encoder.export import export

        return replace(self, graphs=export(network))
