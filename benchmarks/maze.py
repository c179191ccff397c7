"""Time `psynorm.maze` against plain forward passes, and count the thresholds that it meets.

    python benchmarks/maze.py stimuli/english_garden_path.xlsx english
    python benchmarks/maze.py stimuli/chinese_2x2.xlsx starter --unrelated

The unit is the CPU time that transformers takes for one sentence, in float32, one sentence a call.
Loading the model is counted on neither side. The first call of `maze` also prepares the word list,
which later calls with the same Scorer reuse. With --unrelated, only one version of each item is
taken, so that sentences share neither their beginnings nor their distractors.
"""

import argparse
import time

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

import psynorm
from psynorm.models import hub


def cpu_seconds(work):
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def plain_passes(source, texts):
    folder = hub.locate(source)
    tokenizer = AutoTokenizer.from_pretrained(folder)
    network = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)

    @torch.inference_mode()
    def run(some):
        for text in some:
            ids = [network.config.bos_token_id, *tokenizer.encode(text, add_special_tokens=False)]
            network(torch.tensor([ids])).logits.log_softmax(-1)

    run(texts[:3])
    return cpu_seconds(lambda: run(texts))[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sheet")
    parser.add_argument("preset")
    parser.add_argument("--unrelated", action="store_true")
    arguments = parser.parse_args()
    scorer = psynorm.Scorer(preset=arguments.preset, ngram="none", device="cpu", no_store=True)
    scored = scorer.score(arguments.sheet)
    source, sentences = arguments.sheet, scored.sentences
    if arguments.unrelated:
        sentences = sentences.drop_duplicates(scored.settings["item"])
        source = sentences["scored_text"].tolist()
    (model,) = scorer.options.sources("lm").values()
    plain = plain_passes(model, sentences["scored_text"].tolist())
    first, _ = cpu_seconds(lambda: psynorm.maze(source, scorer=scorer))
    later, found = cpu_seconds(lambda: psynorm.maze(source, scorer=scorer))
    words = found.words.dropna(subset="distractor")
    off = (words["zipf"] - words["distractor_zipf"]).abs()
    print(f"{len(sentences)} sentences, {len(words)} distractors")
    print(f"plain passes a sentence: {first / plain:.1f} at first, then {later / plain:.1f}")
    print(f"CPU a word: {1000 * later / len(words):.1f} ms")
    print(f"thresholds met: {words['met'].mean():.0%}; median gap in Zipf: {off.median():.2f}")


if __name__ == "__main__":
    main()
