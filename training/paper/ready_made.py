"""What a user might pick with no training: ELIZA, and a small instruction-tuned language model."""

import random
from collections.abc import Sequence
from functools import cached_property
from statistics import fmean
from typing import Any

import torch

from rasa_s2stemp.text.tokens import detokenize
from rasa_s2stemp.training.devices import has_bfloat16
from rasa_s2stemp.training.run import chunks
from training.paper.data import Exchange, Task, exchanges

SMOLLM = "HuggingFaceTB/SmolLM2-135M-Instruct"
# Its two settings: how many training pairs its prompt shows.
EXAMPLES = (0, 3)
_INSTRUCTIONS = {
    "question": "You are chatting with a friend. Reply to each message with one short follow-up question.",
    "positive": "You are chatting with a friend. Reply to each message with one short positive remark.",
}
_TUNING_PAIRS = 32
_MOST_TOKENS = 30


def eliza(messages: Sequence[str]) -> list[str]:
    from nltk.chat.eliza import eliza_chatbot

    random.seed(0)
    return [eliza_chatbot.respond(message) for message in messages]


class SmolLM:
    def __init__(self, task: Task) -> None:
        self._task = task

    @torch.inference_mode()
    def loss(self, examples: int) -> float:
        """The mean loss of people's replies in the validation pairs."""
        losses = []
        for message, reply in map(self._texts, self._task.valid[:_TUNING_PAIRS]):
            prompt, answer = (
                self._tokenizer.encode(self._prompt(message, examples)),
                self._tokenizer.encode(reply),
            )
            labels = torch.tensor([[-100] * len(prompt) + answer])
            losses.append(float(self._model(torch.tensor([prompt + answer]), labels=labels).loss))
        return fmean(losses)

    @torch.inference_mode()
    def answers(self, messages: Sequence[str], examples: int) -> list[str]:
        """Greedy, and cut to one sentence as a training reply is."""
        texts = []
        for batch in chunks(messages, 25):
            prompts = [self._prompt(message, examples) for message in batch]
            inputs = self._tokenizer(prompts, return_tensors="pt", padding=True)
            outputs = self._model.generate(**inputs, max_new_tokens=_MOST_TOKENS, do_sample=False)
            texts += self._tokenizer.batch_decode(
                outputs[:, inputs.input_ids.shape[1] :], skip_special_tokens=True
            )
        return list(map(self._one_sentence, messages, texts))

    @cached_property
    def _tokenizer(self) -> Any:
        from transformers import AutoTokenizer

        return AutoTokenizer.from_pretrained(SMOLLM, padding_side="left")

    @cached_property
    def _model(self) -> Any:
        from transformers import AutoModelForCausalLM

        dtype = torch.bfloat16 if has_bfloat16(torch.device("cpu")) else torch.float32
        return AutoModelForCausalLM.from_pretrained(SMOLLM, dtype=dtype)

    def _prompt(self, message: str, examples: int) -> str:
        turns = [("system", _INSTRUCTIONS[self._task.check])]
        for asked, answered in map(self._texts, self._task.train[:examples]):
            turns += [("user", asked), ("assistant", answered)]
        chat = [{"role": role, "content": text} for role, text in [*turns, ("user", message)]]
        return str(self._tokenizer.apply_chat_template(chat, tokenize=False, add_generation_prompt=True))

    def _texts(self, exchange: Exchange) -> list[str]:
        return [detokenize(side, self._task.language) for side in exchange]

    def _one_sentence(self, message: str, text: str) -> str:
        cut = exchanges([(message, text)], self._task.check, self._task.language)
        return self._texts(cut[0])[1] if cut else text.strip()
