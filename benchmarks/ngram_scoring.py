"""Time n-gram scoring: entropy against a loop over the vocabulary, and a very large model.

    python benchmarks/ngram_scoring.py SENTENCES.txt
    python benchmarks/ngram_scoring.py SENTENCES.txt --large FOLDER [--ngrams 50000000]

SENTENCES.txt holds Chinese sentences, one a line. If FOLDER has no model, a synthetic trigram
with random probabilities is written there. Peak memory needs Linux or macOS.
"""

import argparse
import lzma
import shutil
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import kenlm
import numpy as np

from psynorm.core.files import BUNDLED
from psynorm.models.ngram import load_ngram
from psynorm.models.ngram.backend import open_kenlm
from psynorm.models.protocol import Passage, Request

WORDS = BUNDLED / "wiki_words"
USUAL = 200  # sentences
LOOPED = 20  # contexts
LARGE_VOCABULARY = 1_000_000


def load_and_score(source, sentences):
    """Seconds, and this process's peak memory in MB."""
    import resource

    start = time.perf_counter()
    load_ngram(source, None).score([Passage(text) for text in sentences], Request())
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return time.perf_counter() - start, peak / (1e6 if sys.platform == "darwin" else 1e3)


def in_new_process(function, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def time_entropy(sentences):
    """Our time is all of scoring, from the text on. The loop's is the loop alone."""
    model = load_ngram(WORDS, None)
    passages = [Passage(text) for text in sentences[:USUAL]]
    model.score(passages[:1], Request())
    start = time.perf_counter()
    scores = model.score(passages, Request())
    ours = (time.perf_counter() - start) / len(scores.entropy)

    with tempfile.TemporaryDirectory() as folder:
        arpa = Path(folder, "model.arpa")
        arpa.write_bytes(lzma.decompress((WORDS / "model.arpa.xz").read_bytes()))
        whole = open_kenlm(arpa)
    words = model.backend.vocabulary.words
    predicted = [word for word in words if word != "<s>"]
    state, after, looped = kenlm.State(), kenlm.State(), []
    start = time.perf_counter()
    for word in model.tokenizer.stream(passages).word[: 2 * LOOPED]:
        if words[word] == "<s>":
            whole.BeginSentenceWrite(state)
            continue
        p = 10 ** np.array([whole.BaseScore(state, each, after) for each in predicted])
        looped.append(-p @ np.log(p))
        whole.BaseScore(state, words[word], after)
        state, after = after, state
    loop = (time.perf_counter() - start) / len(looped)
    error = np.abs(scores.entropy[: len(looped)] - looped).max() / np.log(2)
    print(f"Entropy a word: {ours * 1e6:.1f} µs, against {loop * 1e3:.1f} ms for a loop")
    print(f"  {loop / ours:,.0f}x as fast; largest difference {error:.1e} bits")


def write_synthetic(folder, n_ngrams):
    """The bundled words and many more, in n-grams that favour the common ones as text does."""
    import polars as pl

    rng = np.random.default_rng(0)
    counted = lzma.decompress((WORDS / "counts.tsv.xz").read_bytes()).decode().split()[::2]
    made = ("".join(map(chr, row)) for row in rng.integers(0x4E00, 0x6000, (LARGE_VOCABULARY, 3)))
    words = pl.Series([*dict.fromkeys(["<s>", "</s>", "<unk>", *counted, *made])])
    size = len(words)

    def skewed(limit, count):
        return (limit ** rng.random(count)).astype(np.int64)

    def distinct(draw, count):
        keys = np.empty(0, np.int64)
        while len(keys) < count:
            keys = np.sort(np.append(keys, draw(count // 2)))
            keys = keys[np.diff(keys, prepend=-1) > 0]
        return rng.permutation(keys)[:count]

    n_bigrams = (n_ngrams - size) * 2 // 5
    bigrams = np.sort(distinct(lambda n: (skewed(size, n) - 1) * size + skewed(size, n), n_bigrams))
    trigrams = distinct(
        lambda n: bigrams[(n_bigrams * rng.random(n) ** 3).astype(int)] * size + skewed(size, n),
        n_ngrams - size - n_bigrams,
    )
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copy(WORDS / "manifest.json", folder)
    levels = [np.arange(size), bigrams, trigrams]
    with (folder / "model.arpa").open("wb", buffering=0) as file:
        counts = "".join(f"ngram {n}={len(keys)}\n" for n, keys in enumerate(levels, 1))
        file.write(f"\\data\\\n{counts}".encode())
        for n, keys in enumerate(levels, 1):
            file.write(f"\n\\{n}-grams:\n".encode())
            for part in np.array_split(keys, 20):
                spelt = [words.gather(part // size**k % size) for k in reversed(range(n))]
                columns = {"log10": -5 - rng.random(len(part), np.float32)}
                columns["ngram"] = pl.select(pl.concat_str(spelt, separator=" ")).to_series()
                if n < len(levels):
                    columns["backoff"] = -rng.random(len(part), np.float32)
                pl.DataFrame(columns).write_csv(
                    file, separator="\t", include_header=False, quote_style="never"
                )
        file.write(b"\n\\end\\\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sentences", type=Path)
    parser.add_argument("--large", type=Path, metavar="FOLDER")
    parser.add_argument("--ngrams", type=int, default=50_000_000)
    options = parser.parse_args()
    sentences = options.sentences.read_text("utf-8").splitlines()

    sources = [WORDS, options.large or BUNDLED / "wiki_chars"]
    if options.large and not (options.large / "model.arpa").exists():
        in_new_process(write_synthetic, options.large, options.ngrams)
    for source in sources:
        runs = [("first run", sentences[:USUAL]), ("next run", sentences[:USUAL])]
        for name, texts in [*runs, ("next run", sentences)]:
            seconds, peak = in_new_process(load_and_score, source, texts)
            print(
                f"{source.name}, {name}, {len(texts):,} sentences: {seconds:.2f} s, {peak:,.0f} MB"
            )
    time_entropy(sentences)


if __name__ == "__main__":
    main()
