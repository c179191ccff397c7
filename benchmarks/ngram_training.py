"""Train n-grams with psynorm and with KenLM's lmplz: compare the models, the time and the memory.

    python benchmarks/ngram_training.py agree CORPUS --lmplz PATH
    python benchmarks/ngram_training.py speed CORPUS --lmplz PATH --order 3
    python benchmarks/ngram_training.py speed synthetic:45 --lmplz PATH
    python benchmarks/ngram_training.py speed synthetic:250 --memory 8G --runs 1

CORPUS is text with one sentence a line and spaces between its words, or `synthetic:MILLIONS`.
Times are of whole processes. Peak memory comes from `wait4`, so this needs Linux or macOS.
"""

import argparse
import itertools
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

TOLERANCE = 1e-4


def write_synthetic(path: Path, millions: float) -> None:
    """Zipfian words, with the commonest at 7% as in Chinese. Half repeat a phrase seen before."""
    import numpy as np

    random, size = np.random.default_rng(0), 500_000
    types = int(100 * (millions * 1e6) ** 0.5)  # Heaps' law, as the Wikipedia sample has it
    words = np.array([chr(0x4E00 + n % 5000) + chr(0x4E00 + n // 5000) for n in range(types)], "O")
    cumulative = np.cumsum(1 / np.arange(1, types + 1))
    with path.open("w", encoding="utf-8") as file:
        for _ in range(round(millions * 1e6 / size)):
            ids = np.searchsorted(cumulative, random.random(size) * cumulative[-1]).reshape(-1, 4)
            repeats = np.flatnonzero(random.random(len(ids)) < 0.5)
            ids[repeats] = ids[(len(ids) * random.random(len(repeats)) ** 4).astype(int)]
            ends = np.flatnonzero(random.random(size - 1) < 0.05) + 1
            sentences = np.split(words[ids.ravel()], ends)
            file.writelines(" ".join(sentence) + "\n" for sentence in sentences)


def run(command: list) -> tuple[float, float]:
    """Seconds and peak megabytes."""
    start = time.perf_counter()
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(list(map(str, command)), stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            log.seek(0)
            sys.exit(log.read().decode(errors="replace"))
    return time.perf_counter() - start, usage.ru_maxrss / (
        2**20 if sys.platform == "darwin" else 2**10
    )


def train(tool: str, corpus: Path, folder: Path, order: int, prune: str, args) -> tuple:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    pruning = ["--prune", *prune.split()] if prune else []
    if tool == "lmplz":
        # Its default, 80% of the machine's memory, is much slower.
        options = ["-S", args.lmplz_memory, "-T", folder, "--discount_fallback", *pruning]
        return run(
            [args.lmplz, "-o", order, *options, "--text", corpus, "--arpa", folder / "model.arpa"]
        )
    options = ["--prepared", *pruning, *(["--memory", args.memory] if args.memory else [])]
    return run(
        [
            sys.executable,
            "-m",
            "psynorm",
            "train-ngram",
            corpus,
            "-o",
            folder,
            "--order",
            order,
            *options,
        ]
    )


def read_arpa(path: Path):
    import pyarrow as pa
    from pyarrow import compute, csv

    lines = csv.read_csv(
        path,
        csv.ReadOptions(column_names=["line"]),
        csv.ParseOptions(delimiter="\x01", quote_char=False),
    )["line"]
    lines = lines.filter(compute.match_substring(lines, "\t"))
    fields = compute.split_pattern(compute.binary_join_element_wise(lines, "0", "\t"), "\t")
    probability, ngram, backoff = (compute.list_element(fields, i) for i in range(3))
    columns = {"ngram": ngram, "p": probability.cast("float64"), "b": backoff.cast("float64")}
    return pa.table(columns).sort_by("ngram")


def agree(corpus: Path, work: Path, args) -> None:
    characters = work / "characters.txt"
    with corpus.open(encoding="utf-8") as lines, characters.open("w", encoding="utf-8") as file:
        file.writelines(" ".join("".join(line.split())) + "\n" for line in lines)
    print("tokens order prune     n-grams  largest difference: probability, back-off")
    worst = 0.0
    for text, order, prune in itertools.product((corpus, characters), args.order, ("", "1 2")):
        for tool in ("psynorm", "lmplz"):
            train(tool, text, work / tool, order, prune, args)
        ours, theirs = (read_arpa(work / tool / "model.arpa") for tool in ("psynorm", "lmplz"))
        if not ours["ngram"].equals(theirs["ngram"]):
            sys.exit(f"The n-grams differ at order {order}, pruned {prune!r}.")
        p, b = (abs(ours[name].to_numpy() - theirs[name].to_numpy()).max() for name in "pb")
        unit = "words" if text == corpus else "chars"
        print(f"{unit:6} {order:5} {prune or '-':5} {len(ours):11,}  {p:.1e}  {b:.1e}", flush=True)
        worst = max(worst, p, b)
    if worst > TOLERANCE:
        sys.exit(f"A difference is over {TOLERANCE}.")


def speed(corpus: Path, work: Path, args) -> None:
    tools = ["psynorm", "lmplz"] if args.lmplz else ["psynorm"]
    for order in args.order:
        runs = [
            [train(t, corpus, work / t, order, "", args) for t in tools] for _ in range(args.runs)
        ]
        seconds = [statistics.median(run[i][0] for run in runs) for i in range(len(tools))]
        for i, tool in enumerate(tools):
            peak = max(run[i][1] for run in runs)
            print(f"order {order} {tool:8}{seconds[i]:7.2f} s {peak:7.0f} MB", flush=True)
        if args.lmplz:
            print(f"order {order} psynorm is {seconds[1] / seconds[0]:.2f}x as fast")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("task", choices=["agree", "speed"])
    parser.add_argument("corpus")
    parser.add_argument("--lmplz", help="the path of lmplz")
    parser.add_argument("--lmplz-memory", default="1G", help="lmplz's -S")
    parser.add_argument("--memory", help="psynorm's --memory")
    parser.add_argument("--order", type=int, nargs="+", default=[2, 3, 4, 5])
    parser.add_argument("--runs", type=int, default=3, help="the median time is reported")
    args = parser.parse_args()
    if args.task == "agree" and not args.lmplz:
        parser.error("agree needs --lmplz")
    with tempfile.TemporaryDirectory() as folder:
        work, corpus = Path(folder), Path(args.corpus)
        if args.corpus.startswith("synthetic:"):
            corpus = work / "synthetic.txt"
            # In another process, because a child's peak memory starts at its parent's.
            with ProcessPoolExecutor(1) as pool:
                pool.submit(write_synthetic, corpus, float(args.corpus.split(":")[1])).result()
        (agree if args.task == "agree" else speed)(corpus, work, args)


if __name__ == "__main__":
    main()
