"""Train n-grams with psynorm and with KenLM's lmplz: compare the models, the time and the memory.

    python benchmarks/ngram_training.py agree CORPUS --lmplz PATH
    python benchmarks/ngram_training.py speed CORPUS --lmplz PATH --order 3
    python benchmarks/ngram_training.py speed synthetic:45 --lmplz PATH
    python benchmarks/ngram_training.py speed synthetic:250 --memory 8G --runs 1
    python benchmarks/ngram_training.py wikipedia RAW_TEXT

CORPUS is text with one sentence a line and spaces between its words, or `synthetic:MILLIONS`.
RAW_TEXT is Chinese Wikipedia prose, one paragraph a line, plain or compressed.
Times are of whole processes. CPU time and memory come from `wait4`, so this needs Linux or macOS.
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
from typing import NamedTuple

TOLERANCE = 1e-4
CHINESE_WIKIPEDIA_BYTES = 1.72e9  # the Parquet files of 20231101.zh
PSYNORM = [sys.executable, "-m", "psynorm"]


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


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


def run(command: list) -> Cost:
    start = time.perf_counter()
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(list(map(str, command)), stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            log.seek(0)
            sys.exit(log.read().decode(errors="replace"))
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes)


def train(tool: str, corpus: Path, folder: Path, order: int, prune: str, args) -> Cost:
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
    return run([*PSYNORM, "train-ngram", corpus, "-o", folder, "--order", order, *options])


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
        costs = [median_cost(each) for each in zip(*runs, strict=True)]
        for tool, cost in zip(tools, costs, strict=True):
            times = f"{cost.seconds:7.2f} s {cost.cpu_seconds:7.2f} s of CPU"
            print(f"order {order} {tool:8}{times} {cost.megabytes:7.0f} MB", flush=True)
        if args.lmplz:
            ours, theirs = costs
            print(
                f"order {order} psynorm is {theirs.seconds / ours.seconds:.2f}x as fast, "
                f"and {theirs.cpu_seconds / ours.cpu_seconds:.2f}x by CPU time"
            )


def median_cost(costs) -> Cost:
    seconds, cpu_seconds, megabytes = zip(*costs, strict=True)
    return Cost(statistics.median(seconds), statistics.median(cpu_seconds), max(megabytes))


def wikipedia(text: Path, work: Path, args) -> None:
    """Time a sample in the form of the hub's files, and scale its CPU time to the whole set."""
    import pyarrow as pa
    from pyarrow import parquet

    from psynorm.core.streams import open_text

    with open_text(text) as file:
        lines = file.readlines()
    articles = ["".join(lines[start : start + 10]) for start in range(0, len(lines), 10)]
    rows = [{"url": "", "title": "", "text": article} for article in articles]
    sample = work / "sample.parquet"
    parquet.write_table(pa.Table.from_pylist(rows), sample, row_group_size=1000)
    # With one worker, all of the work is in the process that is timed.
    command = [*PSYNORM, "train-ngram", sample, "--segmenter", "jieba", "--workers", 1]
    cost = median_cost(
        [run([*command, "--prune", 0, 1, "-o", work / f"model{n}"]) for n in range(args.runs)]
    )
    characters, scale = sum(map(len, lines)), CHINESE_WIKIPEDIA_BYTES / sample.stat().st_size
    print(f"{characters:,} characters, 1/{scale:.0f} of the whole: {cost.cpu_seconds:.1f} s of CPU")
    print(f"{characters / cost.cpu_seconds:,.0f} characters a second on one core")
    print(f"Projected for the whole: {cost.cpu_seconds * scale / 60:.0f} minutes of CPU")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    tasks = {"agree": agree, "speed": speed, "wikipedia": wikipedia}
    parser.add_argument("task", choices=tasks)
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
        tasks[args.task](corpus, work, args)


if __name__ == "__main__":
    main()
