"""One reply on one core, against a small language model, and where its time goes. Exits with 1 on a miss.

    python -m training.benchmarks.reply --model builtin --pairs DATA/real-news/valid.tsv

The language model comes from the Hugging Face hub. With ctranslate2 installed, it also runs in 8 bits.
"""

import json
import statistics
import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import onnxruntime
import torch

from rasa_s2stemp.corpus.files import read_pairs
from rasa_s2stemp.models.reader import ENCODER, WordPieces, export_reader
from rasa_s2stemp.reply.responder import Responder
from rasa_s2stemp.text.pieces import pieces_of, words_of
from training.benchmarks import timing

RIVAL = "HuggingFaceTB/SmolLM2-135M-Instruct"
MIN_SPEED_UP = 40
MAX_TAIL = 3
_MESSAGES, _RIVAL_MESSAGES, _WARM_UP = 300, 20, 3
_RIVAL_TOKENS = 20
_TASKS = {"question": "follow-up question", "positive": "positive remark"}
_MULTIPLIED = 12 * 12 * 768**2  # the weights in the encoder's matrices


def latencies(reply: Callable[[str], object], messages: Sequence[str]) -> list[float]:
    """Milliseconds for each message, from text to text, after a few to warm up."""
    return [1000 * timing.timed(partial(reply, message)) for message in messages][_WARM_UP:]


def rivals(
    task: str, examples: Sequence[tuple[str, str]], scratch: Path
) -> dict[str, Callable[[str], object]]:
    from transformers import AutoModelForCausalLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(RIVAL)
    model = AutoModelForCausalLM.from_pretrained(RIVAL, dtype=torch.float32).eval()
    chat = [{"role": "system", "content": f"Reply to the user with one short {task}."}]
    for message, response in examples:
        chat += [{"role": "user", "content": message}, {"role": "assistant", "content": response}]

    def prompt(message: str) -> Any:
        turns = [*chat, {"role": "user", "content": message}]
        return tokenizer.apply_chat_template(
            turns, add_generation_prompt=True, return_tensors="pt", return_dict=True
        )

    def in_float32(message: str) -> object:
        return tokenizer.decode(
            model.generate(**prompt(message), max_new_tokens=_RIVAL_TOKENS, do_sample=False)[0]
        )

    if not find_spec("ctranslate2"):
        return {"float32": in_float32}
    import ctranslate2

    ctranslate2.converters.TransformersConverter(RIVAL).convert(str(scratch / "rival"), quantization="int8")
    small = ctranslate2.Generator(str(scratch / "rival"), intra_threads=1)

    def in_8_bits(message: str) -> object:
        tokens = tokenizer.convert_ids_to_tokens(prompt(message)["input_ids"][0])
        [found] = small.generate_batch([tokens], max_length=_RIVAL_TOKENS, include_prompt_in_result=False)
        return tokenizer.decode(found.sequences_ids[0])

    return {"float32": in_float32, "8 bits, in CTranslate2": in_8_bits}


def profile(reply: Callable[[str], object], messages: Sequence[str], scratch: Path) -> str:
    """The matrix products' share of the time, and of the speed of one large 8-bit product."""
    export_reader("en", None, scratch / "reader")
    [prepared] = (scratch / "reader").iterdir()
    options, pieces = onnxruntime.SessionOptions(), WordPieces(prepared / "tokenizer.json")
    options.intra_op_num_threads, options.enable_profiling = 1, True
    options.profile_file_prefix = str(scratch / "profile")
    encoder = onnxruntime.InferenceSession(prepared / ENCODER, options)
    inputs = [np.array(pieces.split(words_of(m))[0]) for m in messages if not pieces_of(words_of(m))]
    whole = sum(timing.timed(partial(reply, m)) for m in messages if not pieces_of(words_of(m)))
    for ids in inputs:
        encoder.run(None, {"ids": ids})
    seconds: defaultdict[str, float] = defaultdict(float)
    for event in json.loads(Path(encoder.end_profiling()).read_bytes()):
        seconds[event["args"].get("op_name")] += event["dur"] / 1e6
    speed = 2 * _MULTIPLIED * sum(map(len, inputs)) / seconds["MatMulNBits"]
    matrix = torch.randint(-127, 127, (2048, 2048), dtype=torch.int8)
    peak = 2 * 2048**3 / timing.median_seconds(lambda: torch._int_mm(matrix, matrix), 5)
    return (
        f"The encoder's matrix products take {seconds['MatMulNBits'] / whole:.0%} of a reply, "
        f"at {speed / 1e9:.0f} GOP/s: {speed / peak:.0%} of the peak of {peak / 1e9:.0f}."
    )


def main() -> int:
    parser = timing.parser(__doc__)
    parser.add_argument("--model", type=Path, required=True, help="builtin, or a model with an English style")
    parser.add_argument("--style", default="question", choices=_TASKS)
    parser.add_argument("--pairs", type=Path, required=True, help="messages; the last two go in the prompt")
    args = parser.parse_args()
    torch.set_num_threads(1)
    pairs, style = read_pairs(args.pairs), Responder.load(args.model).style(args.style)
    messages = [message for message, _ in pairs[:-2]]
    ours = latencies(style.reply, messages[: _WARM_UP + _MESSAGES])
    median, p99 = statistics.median(ours), statistics.quantiles(ours, n=100, method="inclusive")[98]
    print(f"One reply on one core, {len(ours)} messages: median {median:.1f} ms, p99 {p99:.1f} ms")
    with TemporaryDirectory() as scratch:
        print(profile(style.reply, messages[-100:], Path(scratch)))
        theirs = {
            form: statistics.median(latencies(reply, messages[: _WARM_UP + _RIVAL_MESSAGES]))
            for form, reply in rivals(_TASKS[args.style], pairs[-2:], Path(scratch)).items()
        }
    for form, each in theirs.items():
        print(f"{RIVAL} in {form}: median {each:.0f} ms, {each / median:.1f} times as long")
    return timing.verdict(
        {
            f"{MIN_SPEED_UP} times faster": theirs["float32"] >= MIN_SPEED_UP * median,
            f"p99 under {MAX_TAIL} times the median": p99 < MAX_TAIL * median,
        }
    )


if __name__ == "__main__":
    sys.exit(main())
