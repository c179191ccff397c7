"""Time `Scorer.score` beside minicons at its best, in float32, in one run.

    pip install minicons
    python benchmarks/surprisal.py --chinese ZH.txt --english EN.txt [--device cuda]

Each file holds one sentence a line. psynorm is timed whole: segmentation, entropy, frequencies
and tables. minicons gives token surprisal alone, sorted by length, at its best batch size.
The round with the median ratio is printed.
"""

import argparse
import math
import os
import tempfile
import time
from pathlib import Path

import numpy as np
import torch
from minicons.scorer import IncrementalLMScorer
from transformers import AutoModelForCausalLM, AutoTokenizer, GPT2Config, GPT2LMHeadModel

import psynorm
from psynorm.models import kernels


def save_stand_in(folder, tokenizer):
    """Random weights in the shape of uer/gpt2-chinese-cluecorpussmall: time needs no more."""
    torch.manual_seed(0)
    config = GPT2Config(vocab_size=21128, bos_token_id=101, eos_token_id=102)
    GPT2LMHeadModel(config).save_pretrained(folder)
    AutoTokenizer.from_pretrained(tokenizer, do_lower_case=True).save_pretrained(folder)


def factorial(sentences, joiner):
    """Four conditions an item, which share the first 60% of the sentence."""
    parts = [each.split() if joiner else list(each) for each in sentences]
    designed = []
    for item in range(len(parts) // 4):
        frame = parts[4 * item]
        shared = round(0.6 * len(frame))
        for other in parts[4 * item : 4 * item + 4]:
            designed.append(joiner.join(frame[:shared] + (other * 9)[shared - len(frame) :]))
    return designed


def workloads(sentences, joiner, count, folder):
    yield f"{count:,} unrelated", sentences[:count]
    yield f"{count:,} factorial", factorial((sentences * 2)[count : 2 * count], joiner)
    if not joiner:
        context = "".join(sentences[-20:])[:100]
        yield "one context, 20 targets", [context + each[:2] for each in sentences[:20]]
        return
    tokenizer = AutoTokenizer.from_pretrained(folder)
    ids = tokenizer(" ".join(sentences[:600]))["input_ids"]
    yield (
        "4 texts of 1,000 tokens",
        [tokenizer.decode(ids[i : i + 1000]) for i in range(0, 4000, 1000)],
    )


def seconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    if torch.cuda.is_available():
        torch.cuda.synchronize()
    return time.perf_counter() - start


def best_product_rate(device):
    """FLOPS of the fastest float32 matrix product to be had here, at GPT-2's sizes."""
    rows = 1024 if device == "cpu" else 16384
    names = kernels.usable_kernels() if device == "cpu" else [kernels.PLAIN]
    rates = []
    for inputs, outputs in [(768, 3072), (3072, 768)]:
        weight = torch.randn(outputs, inputs, device=device)
        # Either layout of the weights may be the faster one. GPT-2's is the second.
        layouts = [weight, weight.T.contiguous().T]
        layers = [kernels.KERNELS[name](each, None, False) for name in names for each in layouts]
        x = torch.randn(rows, inputs, device=device)
        best = min(seconds(layer, x) for layer in layers * 10)
        rates.append(2 * rows * inputs * outputs / best)
    return max(rates)


def largest_error(result, plain, tokenizer, start):
    """In bits, against a plain forward pass, over the first few sentences."""
    errors = []
    for index, text in enumerate(result.sentences["scored_text"][:8], 1):
        ids = [start, *tokenizer(text, add_special_tokens=False)["input_ids"]]
        with torch.no_grad():
            logits = plain(torch.tensor([ids], device=plain.device)).logits[0, :-1]
        bits = -logits.double().log_softmax(-1)[range(len(ids) - 1), ids[1:]] / math.log(2)
        ours = result.tokens.query(f"sentence_index == {index}")["surprisal_bits"][:-1]
        if len(ours) == len(bits):  # not where byte tokens were merged
            errors.append(np.nanmax(np.abs(ours.to_numpy() - bits.cpu().numpy())))
    return max(errors)


def compare(folder, preset, sentences, arguments):
    device, joiner = arguments.device, " " if preset == "english" else ""
    scorer = psynorm.Scorer(preset=preset, lm=folder, ngram="none", device=device)
    model = scorer.toolkit.causal["lm"]
    peer = IncrementalLMScorer(folder, device)
    plain = AutoModelForCausalLM.from_pretrained(folder).to(device)
    weights = sum(p.numel() for name, p in plain.named_parameters() if "wpe" not in name)

    def run_ours(texts):
        return scorer.score(texts, marks="none")

    def run_peer(texts, batch):
        ordered = sorted(texts, key=len)
        for start in range(0, len(ordered), batch):
            peer.token_score(ordered[start : start + batch], surprisal=True)

    run_ours(sentences[-32:])
    run_peer(sentences[-32:], 16)
    # Each round has new sentences, so that no cache has seen them.
    rounds = [
        dict(workloads(sentences[shift:] + sentences[:shift], joiner, arguments.count, folder))
        for shift in np.arange(arguments.repeats) * 2 * arguments.count % len(sentences)
    ]
    for name in rounds[0]:
        if arguments.only and arguments.only not in name:
            continue
        timings = []
        for texts in (each[name] for each in rounds):
            batches = {min(batch, len(texts)) for batch in arguments.batches}
            batches |= {1} if len(texts) < min(arguments.batches) else set()
            ours = seconds(run_ours, texts)
            theirs, batch = min((seconds(run_peer, texts, batch), batch) for batch in batches)
            timings.append((theirs / ours, ours, theirs, batch, texts))
        _, ours, theirs, batch, texts = sorted(timings)[len(timings) // 2]
        result = run_ours(texts[:8])
        error = largest_error(result, plain, AutoTokenizer.from_pretrained(folder), model.start_id)
        line = f"{preset}, {name}: {ours:.2f} s; minicons {theirs:.2f} s (batch {batch}); "
        line += f"{theirs / ours:.1f}x; largest error {error:.0e} bits"
        if "unrelated" in name:
            ids = model.subwords.tokenizer(texts, add_special_tokens=False)["input_ids"]
            prefixes = {tuple(each[:end]) for each in ids for end in range(len(each) + 1)}
            rate, best = 2 * weights * len(prefixes) / ours, best_product_rate(device)
            line += f"; {rate / best:.0%} of the best product rate ({best / 1e9:,.0f} GFLOPS)"
        print(line, flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--chinese", type=Path)
    parser.add_argument("--english", type=Path)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--count", type=int, default=160)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--batches", type=int, nargs="+", default=[8, 16, 32, 64])
    parser.add_argument("--only", help="run the workloads whose names hold this")
    parser.add_argument("--tokenizer", default="google-bert/bert-base-chinese")
    parser.add_argument("--gpt2", default="openai-community/gpt2")
    arguments = parser.parse_args()
    os.environ["PSYNORM_NO_STORE"] = "1"  # time the model, and not the stored scores
    if arguments.chinese:
        with tempfile.TemporaryDirectory() as folder:
            save_stand_in(folder, arguments.tokenizer)
            sentences = arguments.chinese.read_text("utf-8").splitlines()
            compare(folder, "starter", sentences, arguments)
    if arguments.english:
        sentences = arguments.english.read_text("utf-8").splitlines()
        compare(arguments.gpt2, "english", sentences, arguments)


if __name__ == "__main__":
    main()
