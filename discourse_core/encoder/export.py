"""Between the PyTorch network and its graphs, which run without PyTorch and hold it in 8 bits."""

import json
import warnings
from collections.abc import Callable
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import onnx
import torch
import transformers
from onnx.numpy_helper import to_array
from onnxruntime.quantization import quantize_dynamic
from onnxruntime.quantization.quant_utils import add_pre_process_metadata
from torch import Tensor, nn

from discourse_core.encoder.heads import SIZE
from discourse_core.encoder.network import Network
from discourse_core.encoder.small import Graphs
from discourse_core.encoder.steps import STEPS
from discourse_core.encoder.vocabulary import Vocabulary

LARGE = 20_000  # weights in a matrix; a smaller one would gain nothing from 8 bits


class Product(nn.Module):
    """A linear layer with its matrix as ONNX multiplies by it, so that the graph keeps its name."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.matrix, self.bias = nn.Parameter(layer.weight.T.contiguous()), layer.bias

    def forward(self, inputs: Tensor) -> Tensor:
        return inputs @ self.matrix + self.bias


class Traced(nn.Module):
    def __init__(self, network: Network, step: Callable[..., Any]) -> None:
        super().__init__()
        self.network, self.step = network, step

    def forward(self, *tensors: Tensor) -> Any:
        return self.step(self.network, *tensors)


def export(network: Network, quantise: bool = True) -> Graphs:
    """Trace each step into a graph."""
    network = deepcopy(network).cpu().float().eval().requires_grad_(False)
    for name, layer in list(network.named_modules()):
        if isinstance(layer, nn.Linear):
            network.set_submodule(name, Product(layer))
    graphs = {}
    with TemporaryDirectory() as folder:
        for name, example in _examples(network.encoder.config.hidden_size).items():
            path = Path(folder, name)
            _trace(Traced(network, STEPS[name]).eval(), example, path)
            if quantise:
                _quantise(path)
            graphs[name] = path.read_bytes()
    return Graphs(**graphs)


def _trace(step: Traced, example: tuple[Tensor, ...], path: Path) -> None:
    inputs = [f"input{at}" for at in range(len(example))]
    outputs = [f"output{at}" for at in range(len(step(*example)))]
    with warnings.catch_warnings(action="ignore"):  # of checks on shapes, which are not traced
        torch.onnx.export(
            step,
            example,
            path,
            input_names=inputs,
            output_names=outputs,
            dynamic_axes={name: {0: f"length of {name}"} for name in inputs + outputs},
            do_constant_folding=False,  # it would rename weights, which ``restore`` finds by name
            opset_version=20,
            dynamo=False,
        )


def _examples(size: int) -> dict[str, tuple[Tensor, ...]]:
    """Inputs of the right types for each step. The length of each is left free."""
    tokens, anchors = 11, 3
    numbers, flags = torch.zeros(tokens, dtype=torch.long), torch.zeros(tokens, 3, dtype=torch.bool)
    pieces, states = torch.zeros(2, tokens, size), torch.zeros(2, tokens, SIZE)
    words, kinds = torch.zeros(2, anchors, dtype=torch.long)
    return {
        "read_pieces": (numbers, flags[:, 0]),
        "read_tokens": (*pieces, flags),
        "find_pairs": (states[0], flags.long(), numbers, words, kinds),
        "name_senses": (*states, words, kinds, torch.zeros(anchors, 4, dtype=torch.long)),
    }


def _quantise(path: Path) -> None:
    """Round each large matrix to whole numbers, with a scale for each column."""
    model = onnx.load(path)
    add_pre_process_metadata(model)  # or it advises a step that would rename the weights
    graph = model.graph
    large = {w.name for w in graph.initializer if to_array(w).size >= LARGE}
    nodes = [node.name for node in graph.node if large.intersection(node.input)]
    # With all 8 bits, a processor that lacks VNNI overflows; reduce_range uses 7.
    quantize_dynamic(
        model,
        path,
        ["MatMul", "Gather"],
        per_channel=True,
        reduce_range=True,
        nodes_to_quantize=nodes,
    )


def restore(
    graphs: Graphs, configuration: str, vocabulary: Vocabulary, senses: int, dropout: float
) -> Network:
    """The network that was exported, apart from the rounding."""
    stored = {
        weights.name.removeprefix("network."): torch.tensor(to_array(weights))
        for graph in vars(graphs).values()
        for weights in onnx.load_from_string(graph).graph.initializer
    }
    weights = {}
    for name, value in stored.items():
        if (plain := name.removesuffix("_quantized")) != name:
            value = (value.float() - stored[f"{plain}_zero_point"]) * stored[f"{plain}_scale"]
        if plain.endswith(".matrix"):
            plain, value = plain.replace(".matrix", ".weight"), value.T
        weights[plain] = value
    encoder = transformers.AutoModel.from_config(
        transformers.AutoConfig.for_model(**json.loads(configuration)), add_pooling_layer=False
    )
    network = Network(encoder, vocabulary, senses, dropout)
    network.load_learned(weights)
    encoder.get_input_embeddings().requires_grad_(False)
    return network
