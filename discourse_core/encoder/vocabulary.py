"""An encoder's word pieces: how text is cut into them, and which of them a small model keeps."""

from __future__ import annotations

import json
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from discourse_core.text import HAN

if TYPE_CHECKING:
    from tokenizers import Tokenizer


@dataclass
class Vocabulary:
    definition: str = field(repr=False)  # in the JSON format of the library ``tokenizers``
    # The numbers of the pieces that stand for no text of their own.
    opening: int
    closing: int
    mask: int
    unknown: int
    width: int  # the most pieces that the encoder can read at once

    @classmethod
    def of(cls, pretrained: Any) -> Vocabulary:
        """That of a tokenizer from ``transformers``."""
        return cls(
            pretrained.backend_tokenizer.to_str(),
            pretrained.cls_token_id,
            pretrained.sep_token_id,
            pretrained.mask_token_id,
            pretrained.unk_token_id,
            pretrained.model_max_length - 2,
        )

    @cached_property
    def tokenizer(self) -> Tokenizer:
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_str(self.definition)
        tokenizer.no_truncation()
        tokenizer.no_padding()
        tokenizer.encode_special_tokens = True  # a user's "[MASK]" is text
        return tokenizer

    def trimmed(self, used: Collection[int]) -> tuple[Vocabulary, list[int]]:
        """A vocabulary of the pieces that were used, and the number that each of them had here.

        Single letters and Chinese characters stay too, so that any other word can still be spelt.
        """
        definition = json.loads(self.definition)
        special = [self.opening, self.closing, self.mask, self.unknown]
        pieces = {number: piece for piece, number in self.tokenizer.get_vocab().items()}
        letters = [number for number, piece in pieces.items() if _is_letter(piece)]
        kept = sorted({0, *special, *letters, *used})  # 0 is also what fills out a short row
        renumbered = {old: new for new, old in enumerate(kept)}

        model = definition["model"]
        if model["type"] == "Unigram":
            model["vocab"] = [model["vocab"][old] for old in kept]
            model["unk_id"] = renumbered[self.unknown]
        else:  # WordPiece
            model["vocab"] = {pieces[old]: new for old, new in renumbered.items()}
        definition |= {"added_tokens": [], "post_processor": None}  # they hold the old numbers
        opening, closing, mask, unknown = (renumbered[old] for old in special)
        text = json.dumps(definition, ensure_ascii=False)
        return Vocabulary(text, opening, closing, mask, unknown, self.width), kept


def _is_letter(piece: str) -> bool:
    letter = piece.removeprefix("##").removeprefix("▁")  # the marks of a word's inside and start
    return len(letter) == 1 and (letter.isascii() or bool(HAN.match(letter)))
