"""What sits on the encoder: pointers to the arguments, a judge of pairs, and the senses.

Shapes are named in comments. A *pair* is four token numbers: the first and last word of Arg1, then
those of Arg2. An *anchor* is the word that a relation hangs from, and has one of two *kinds*.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from discourse_core.encoder.targets import AFTER, BEFORE

SIZE = 256  # of a token's state
COUNTED = 4  # full stops, commas and paragraphs between two words are counted up to this many
BEST_WORDS, BEST_PAIRS = 5, 8  # kept for each pointer, and then for each anchor
NEVER = -1e4  # the score of what is not allowed


class Tokens(NamedTuple):
    """The tokens of one or more texts, end to end."""

    states: Tensor  # tokens × SIZE
    meanings: Tensor  # tokens × SIZE, for the senses alone
    passed: Tensor  # tokens × 3: the full stops, commas and paragraphs so far
    text: Tensor  # which text each word is in; -1 for punctuation and padding


def feed_forward(inputs: int, outputs: int, dropout: float) -> nn.Module:
    return nn.Sequential(
        nn.Linear(inputs, SIZE), nn.GELU(), nn.Dropout(dropout), nn.Linear(SIZE, outputs)
    )


def marks_between(tokens: Tokens, start: Tensor, end: Tensor) -> Tensor:
    """How many full stops, commas and paragraphs lie between two tokens, each count one-hot."""
    counts = (tokens.passed[end] - tokens.passed[start]).clamp(-COUNTED, COUNTED)
    values = torch.arange(-COUNTED, COUNTED + 1, device=counts.device)
    return (counts[..., None] == values).flatten(-2).float()


MARKS = 3 * (2 * COUNTED + 1)  # the size of that


def rows(table: Tensor, numbers: Tensor) -> Tensor:
    """``table[numbers]``, with a faster gradient."""
    return table.index_select(0, numbers.flatten()).unflatten(0, numbers.shape)


def means(table: Tensor, first: Tensor, last: Tensor) -> Tensor:
    """The mean of the rows from ``first`` to ``last``, as a difference of running sums."""
    running = functional.pad(table.float().cumsum(0), (0, 0, 1, 0))
    total = rows(running, last + 1) - rows(running, first)
    return total / (last + 1 - first).clamp(min=1)[..., None]


class Pointed(NamedTuple):
    places: Tensor  # anchors × reach: the tokens around each anchor
    allowed: Tensor  # anchors × reach: whether that is a word of the same text
    edges: Tensor  # anchors × 4 × reach: the log probability of being each word of the pair
    connective: Tensor  # anchors × reach: the log odds of being in the connective


class Pointers(nn.Module):
    """From an anchor, score each word nearby as an edge of an argument, and as the connective."""

    def __init__(self, dropout: float) -> None:
        super().__init__()
        self.kind = nn.Parameter(torch.zeros(2, SIZE))
        self.query = feed_forward(SIZE, 2 * SIZE, dropout)
        self.key = feed_forward(SIZE, SIZE, dropout)
        self.distance = nn.Parameter(torch.zeros(BEFORE + 1 + AFTER, SIZE))
        self.marks = nn.Linear(MARKS, SIZE)
        self.scores = nn.Linear(SIZE, 4 + 1)

    def forward(self, tokens: Tokens, anchors: Tensor, kinds: Tensor) -> Pointed:
        around = anchors[:, None] + torch.arange(-BEFORE, AFTER + 1, device=anchors.device)
        places = around.clamp(0, tokens.text.shape[0] - 1)  # len() would be traced as a constant
        allowed = (places == around) & (tokens.text[places] == tokens.text[anchors, None])

        query = self.query(rows(tokens.states, anchors) + rows(self.kind, kinds))
        scale, shift = query[:, None].chunk(2, dim=-1)  # anchors × 1 × SIZE, twice
        keys = rows(self.key(tokens.states), places)  # anchors × reach × SIZE
        where = self.distance + self.marks(marks_between(tokens, anchors[:, None], places))
        scores = self.scores(functional.gelu((keys + where) * (1 + scale) + shift)).float()
        scores = scores.masked_fill(~allowed[..., None], NEVER).transpose(1, 2)
        edges, connective = scores.split([4, 1], dim=1)
        return Pointed(places, allowed, edges.log_softmax(-1), connective.squeeze(1))


def is_valid(pairs: Tensor) -> Tensor:
    """Each argument runs forwards, and they lie apart, or else Arg2 interrupts Arg1."""
    first1, last1, first2, last2 = pairs.unbind(-1)
    apart = (last1 < first2) | (last2 < first1)
    interrupts = (first1 < first2) & (last2 < last1)
    return (first1 <= last1) & (first2 <= last2) & (apart | interrupts)


def best_pairs(pointed: Pointed) -> tuple[Tensor, Tensor]:
    """The likeliest valid combinations of each pointer's best words, with their log probabilities."""
    chances, best = pointed.edges.topk(BEST_WORDS)  # anchors × 4 × BEST_WORDS
    words = pointed.places.gather(1, best.flatten(1)).view_as(best)
    ranks = torch.arange(BEST_WORDS, device=best.device)
    choices = torch.cartesian_prod(ranks, ranks, ranks, ranks)  # combinations × 4
    pointer = torch.arange(4, device=best.device)
    pairs = words[:, pointer, choices]  # anchors × combinations × 4
    scores = chances[:, pointer, choices].sum(-1).masked_fill(~is_valid(pairs), NEVER)
    scores, kept = scores.topk(BEST_PAIRS)
    return pairs.gather(1, kept[..., None].expand(-1, -1, 4)), scores


class Judge(nn.Module):
    """A second look at whole pairs, since each pointer chooses without knowing of the others."""

    def __init__(self, dropout: float) -> None:
        super().__init__()
        self.score = feed_forward(7 * SIZE + 3 * MARKS, 1, dropout)

    def forward(self, tokens: Tokens, anchors: Tensor, pairs: Tensor) -> Tensor:
        first1, last1, first2, last2 = pairs.unbind(-1)  # each anchors × pairs
        seen = [
            rows(tokens.states, anchors[:, None].expand_as(first1)),
            rows(tokens.states, pairs).flatten(-2),
            means(tokens.states, first1, last1),
            means(tokens.states, first2, last2),
            marks_between(tokens, first1, last1),
            marks_between(tokens, first2, last2),
            marks_between(tokens, last1, first2),
        ]
        return self.score(torch.cat(seen, -1)).squeeze(-1).float()


class Senses(nn.Module):
    """The sense, from the anchor and from what the two arguments mean on average."""

    def __init__(self, count: int, dropout: float) -> None:
        super().__init__()
        self.kind = nn.Parameter(torch.zeros(2, SIZE))
        self.hidden = nn.Sequential(nn.Linear(6 * SIZE + 1, SIZE), nn.GELU(), nn.Dropout(dropout))
        self.scores = nn.Linear(SIZE, count)

    def forward(self, tokens: Tokens, anchors: Tensor, kinds: Tensor, pairs: Tensor) -> Tensor:
        first1, last1, first2, last2 = pairs.unbind(-1)  # each has one number for each anchor
        arg1, arg2 = means(tokens.meanings, first1, last1), means(tokens.meanings, first2, last2)
        anchor = rows(tokens.states, anchors) + rows(self.kind, kinds)
        arg1_first = (first1 < first2).float()[:, None]
        seen = [
            anchor,
            rows(tokens.meanings, anchors),
            arg1,
            arg2,
            arg1 * arg2,
            rows(tokens.meanings, first2),
            arg1_first,
        ]
        return self.scores(self.hidden(torch.cat(seen, -1))).float().log_softmax(-1)
