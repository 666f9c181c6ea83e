"""Ask an instruction-tuned language model a question, and read its answer as probabilities."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from discourse_core.document import CLASSES, UnitPair
from discourse_core.errors import DiscourseError
from discourse_core.learning.pretrained import best_device, require_extra

BATCH = 16  # prompts at a time
BRIEFLY = "Answer with one word."  # or a chat model begins a whole sentence
LEAST_SHARE = 0.01  # of the model's probability, which the options must have between them


class Prompt(NamedTuple):
    wording: str  # with {first} and {second} where the arguments go
    options: Mapping[str, str]  # each word that may be answered, with its class

    def fill(self, pair: UnitPair) -> str:
        return self.wording.replace("{first}", pair.first).replace("{second}", pair.second)


class LanguageModel:
    """A model from Hugging Face or a folder: an encoder-decoder such as T5, or a chat model."""

    def __init__(self, name: str) -> None:
        transformers = require_extra()
        try:
            self.two_part = transformers.AutoConfig.from_pretrained(name).is_encoder_decoder
            kind = "AutoModelForSeq2SeqLM" if self.two_part else "AutoModelForCausalLM"
            model = getattr(transformers, kind).from_pretrained(name, use_safetensors=True)
            self.tokenizer: Any = transformers.AutoTokenizer.from_pretrained(name)
        except (OSError, ValueError) as error:
            raise DiscourseError(
                f"Could not load the language model {name!r}: {str(error).splitlines()[0]} "
                "Check the name and the network, or give a folder."
            ) from None
        self.model = model.to(*best_device()).eval()
        self.tokenizer.padding_side = "right" if self.two_part else "left"
        self.tokenizer.pad_token = self.tokenizer.pad_token or self.tokenizer.eos_token
        self.size: int = model.num_parameters()

    def _generate(
        self, texts: Sequence[str], pieces: int, chat: bool
    ) -> Iterator[tuple[int, Any, Any]]:
        """For each text: its position, the pieces written after it, and the first one's scores."""
        chat = chat and not self.two_part and bool(self.tokenizer.chat_template)
        if chat:
            talks = [[{"role": "user", "content": f"{text}\n{BRIEFLY}"}] for text in texts]
            texts = self.tokenizer.apply_chat_template(
                talks, tokenize=False, add_generation_prompt=True, enable_thinking=False
            )
        order = sorted(range(len(texts)), key=lambda at: len(texts[at]))  # so little is padding
        for start in range(0, len(order), BATCH):
            batch = order[start : start + BATCH]
            inputs = self.tokenizer(
                [texts[at] for at in batch], padding=True, add_special_tokens=not chat,
                return_tensors="pt", return_token_type_ids=False,
            ).to(self.model.device)  # fmt: skip
            done = self.model.generate(
                **inputs, max_new_tokens=pieces, do_sample=False, num_beams=1,
                output_logits=True, return_dict_in_generate=True,
                pad_token_id=self.tokenizer.pad_token_id,
            )  # fmt: skip
            written = done.sequences[:, -len(done.logits) :]
            yield from zip(batch, written, done.logits[0].float().cpu(), strict=True)

    def first_pieces(self, options: Sequence[str]) -> list[list[int]]:
        """The pieces that each option may begin with, however it is capitalised and spaced."""
        found = []
        for word in options:
            spellings = [gap + w for w in (word, word.capitalize()) for gap in ("", " ")]
            starts = {self.tokenizer.encode(s, add_special_tokens=False)[0] for s in spellings}
            found.append({piece for piece in starts if self.tokenizer.decode([piece]).strip()})
        own = [sorted(p for p in mine if sum(p in other for other in found) == 1) for mine in found]
        if not all(own):
            raise DiscourseError(
                f"This model cannot tell {options[own.index([])]!r} from the other options by its "
                "first word piece. Choose another word."
            )
        return own

    def weigh(self, texts: Sequence[str], options: Sequence[str]) -> NDArray[Any]:
        """Texts × options: the chance that the reply begins with each, given that it is one."""
        pieces, chances = self.first_pieces(options), np.zeros((len(texts), len(options)))
        for at, written, scores in self._generate(texts, 1, chat=True):
            chances[at] = [scores.double().softmax(0)[own].sum() for own in pieces]
            opening = self.tokenizer.decode(written)
        if chances.sum(axis=1).mean() < LEAST_SHARE:  # scaling those up would only enlarge noise
            raise DiscourseError(
                f"This model does not begin its reply with an option, but with {opening!r}, so "
                "its first piece cannot be scored. List the options in the prompt or, if the model "
                "always reasons before it answers, choose another."
            )
        return chances / chances.sum(axis=1, keepdims=True)

    def continuations(self, texts: Sequence[str], pieces: int) -> list[str]:
        """The likeliest next pieces after each text."""
        written = {at: ids for at, ids, _ in self._generate(texts, pieces, chat=False)}
        return [
            self.tokenizer.decode(written[at], skip_special_tokens=True) for at in sorted(written)
        ]


def ask(model: LanguageModel, prompt: Prompt, pairs: Sequence[UnitPair]) -> NDArray[Any]:
    """Pairs × classes: the probability of each class, which is the sum of its options'."""
    if unknown := set(prompt.options.values()) - set(CLASSES):
        raise DiscourseError(f"{min(unknown)!r} is not a class. Use {', '.join(CLASSES)}.")
    chances = model.weigh([prompt.fill(pair) for pair in pairs], list(prompt.options))
    votes = np.array([[meant == name for name in CLASSES] for meant in prompt.options.values()])
    return chances @ votes


def likeliest(chances: NDArray[Any]) -> list[str]:
    return [CLASSES[at] for at in chances.argmax(axis=1)]


def recites(model: LanguageModel, texts: Sequence[str], words: int = 4) -> list[bool]:
    """Whether the model, given all of a text but its last few words, writes just those words."""
    openings = [" ".join(text.split()[:-words]) for text in texts]
    endings = [_letters("".join(text.split()[-words:])) for text in texts]
    written = model.continuations(openings, 3 * words)
    return [ending in _letters(said) for ending, said in zip(endings, written, strict=True)]


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))
