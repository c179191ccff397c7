"""Time whole commands, start-up included.

    python benchmarks/commands.py SENTENCES.txt [start] [wide] [long] [large] [edits] [peer]

SENTENCES.txt holds at least 25,000 Chinese sentences, one a line, from which designs are built.
start  the example workbook, beside a script that only imports transformers and loads its model
wide   every command on a usual input and on ten times that
long   the commands that follow score, on 20,000 rows with no neural model
large  100,000 sentences: memory, and the share of time outside the models
edits  500 sentences: the first run, a run after five edits, and a run after none
peer   a factorial design of 160 sentences, beside a minimal script (pip install minicons)

edits and peer need only 600 sentences, and a model in the shape of the Chinese GPT-2: give its
folder with --lm, or a random one is made. Only edits uses the score store, and a store of its own.
"""

import argparse
import csv
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

ROOT = Path(__file__).parents[1]
EXAMPLE = ROOT / "stimuli" / "chinese_2x2.xlsx"
BARE_SCRIPT = f"""
from transformers import AutoModelForCausalLM, AutoTokenizer
AutoTokenizer.from_pretrained({str(ROOT / "lm_models" / "starter_gpt2")!r})
AutoModelForCausalLM.from_pretrained({str(ROOT / "lm_models" / "starter_gpt2")!r})
"""
MINICONS_SCRIPT = """
import csv, sys
from minicons.scorer import IncrementalLMScorer
scorer = IncrementalLMScorer(sys.argv[1], "cpu")
with open("design.csv", encoding="utf-8") as file:
    texts = sorted((row["sentence"] for row in csv.DictReader(file)), key=len)
with open("minicons.csv", "w", encoding="utf-8") as file:
    for start in range(0, len(texts), 32):
        for tokens in scorer.token_score(texts[start : start + 32], surprisal=True):
            csv.writer(file).writerows(tokens)
"""
# In order: later commands read what earlier ones wrote.
WIDE = [
    "check design.xlsx",
    "score design.xlsx --preset starter --lm none -o ngram.xlsx",
    "score design.xlsx --preset starter -o normed.xlsx",
    "score design.xlsx --preset starter -o normed.csv",
    "score design.xlsx --preset starter --vectors words --similarity -o normed.parquet",
    "score design.xlsx --preset starter --lm none --add characters,neighbours -o added.xlsx",
    "score few.xlsx --preset starter --lm none --masked-lm google-bert/bert-base-chinese -o m.csv",
    "predict few.xlsx --preset starter -o predicted.csv",
    "suggest normed.xlsx --item 1",
    "compare normed.xlsx -o compared.xlsx",
    "match normed.xlsx --n {half} -o matched.xlsx",
    "lists normed.xlsx -o lists.csv",
    "report normed.xlsx -o report.html",
    "report normed.xlsx -o report.docx",
    "survey normed.xlsx --task cloze --for qualtrics -o cloze",
    "simulate cloze cloze answers.csv",
    "responses answers.csv --task cloze --key cloze/key.csv --items normed.xlsx -o human.xlsx",
    "maze design.xlsx --preset starter -o maze.xlsx",
    "lists normed.xlsx --task spr --for jspsych -o experiment",
    "simulate spr experiment times.csv",
    "responses times.csv --task spr --items normed.xlsx -o times.xlsx",
    "describe design.xlsx --preset starter --clusters 4 --topics 4 -o described.csv",
    "prepare-corpus corpus.txt --segmenter jieba -o prepared",
    "train-ngram prepared -o ngram",
    "train-vectors prepared -o vectors",
    "score design.xlsx --preset starter --lm none --ngram ngram --embeddings vectors -o own.csv",
    "similar 城市 --embeddings vectors",
    "train-classifier labelled.csv --text text --label label --preset starter --epochs 3 -o model",
]
LONG = [
    "compare normed.{suffix}",
    "lists normed.{suffix} -o lists.csv",
    "match normed.{suffix} --n 2500 --time-limit 1",
    "suggest normed.{suffix} --item 1",
    "report normed.{suffix} -o report.docx",
    "report normed.{suffix} -o report.html",
]


def run(folder, *arguments):
    """Seconds, and peak memory in GB. This needs a Unix."""
    start = time.perf_counter()
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen([sys.executable, *arguments], cwd=folder, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        log.seek(0)
        assert status == 0, log.read().decode()
    unit = 1 if sys.platform == "darwin" else 1024
    return time.perf_counter() - start, usage.ru_maxrss * unit / 1e9


def write_design(path, sentences, items):
    """A 2x2 design: a sentence's middle word, or another's, after one of two contexts."""
    import pandas as pd
    import rjieba

    chance, rows = random.Random(0), []
    for item, sentence in enumerate(sentences[:items], 1):
        words = rjieba.cut(sentence)
        middle = max(range(1, len(words) - 1), key=lambda i: (len(words[i]) == 2, min(i, 5)))
        other = next(w for s in chance.sample(sentences, 9) for w in rjieba.cut(s) if len(w) == 2)
        for frame in ("first", "second"):
            context = chance.choice(sentences)[:9] + "。"
            for kind, target in (("own", words[middle]), ("other", other)):
                text = "".join([*words[:middle], f"【{target}】", *words[middle + 1 :]])
                rows.append((item, f"{frame} {kind}", context, text))
    table = pd.DataFrame(rows, columns=["item", "condition", "context", "sentence"])
    table.to_csv(path, index=False) if path.suffix == ".csv" else table.to_excel(path, index=False)


def start(folder, _):
    score = ["-m", "psynorm", "score", EXAMPLE, "--preset", "starter", "-o", "example.xlsx"]
    commands = {
        "bare script": ["-c", BARE_SCRIPT],
        "score": score,
        "score --lm none": [*score, "--lm", "none"],
        "check": ["-m", "psynorm", "check", EXAMPLE],
        "--help": ["-m", "psynorm", "--help"],
    }
    rounds = [{name: run(folder, *each)[0] for name, each in commands.items()} for _ in range(5)]
    best = {name: min(each[name] for each in rounds) for name in commands}
    for name, seconds in best.items():
        print(f"{name}: {seconds:.2f} s, {seconds / best['bare script']:.2f}x the bare script")


def wide(folder, sentences):
    for scale in (1, 10):
        (home := folder / str(scale)).mkdir()
        write_design(home / "design.xlsx", sentences, 40 * scale)
        write_design(home / "few.xlsx", sentences, 2 * scale)
        (home / "corpus.txt").write_text("\n".join(sentences[: 6000 * scale]), "utf-8")
        labelled = [f"{each},{'的' in each}\n" for each in sentences[: 300 * scale]]
        (home / "labelled.csv").write_text("text,label\n" + "".join(labelled), "utf-8")
    for command in WIDE:
        if command.startswith("simulate"):
            for n in (1, 10):
                run(folder / str(n), ROOT / "stimuli" / "simulate.py", *command.split()[1:])
            continue
        (usual, _), (large, memory) = (
            run(folder / str(n), "-m", "psynorm", *command.format(half=20 * n).split())
            for n in (1, 10)
        )
        print(f"{usual:5.1f} s {large:6.1f} s {memory:4.1f} GB  {command}", flush=True)


def long(folder, sentences):
    import resource

    import psynorm

    def cpu_seconds(command):
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        run(folder, "-m", "psynorm", *command.split())
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before

    write_design(folder / "long.csv", sentences, 5000)
    result = psynorm.score(folder / "long.csv", preset="starter", lm="none")
    for suffix in ("xlsx", "csv"):
        result.save(folder / f"normed.{suffix}")
    for command in LONG:
        xlsx, flat = (cpu_seconds(command.format(suffix=suffix)) for suffix in ("xlsx", "csv"))
        print(f"CPU: {xlsx:5.1f} s from xlsx, {flat:5.1f} s from CSV  {command}", flush=True)


def large(folder, sentences):
    import resource

    import psynorm

    write_design(folder / "large.csv", sentences, 25_000)
    scorer = psynorm.Scorer(preset="starter")
    in_models = []
    for model in scorer.toolkit.models.values():

        def timed(passages, request, score=model.score):
            request.meanwhile()  # the word look-ups, which are no part of the model's time
            begun = time.perf_counter()
            scores = score(passages, request)
            in_models.append(time.perf_counter() - begun)
            return scores

        model.score = timed
    begun = time.perf_counter()
    result = scorer.score(folder / "large.csv")
    scoring = time.perf_counter() - begun
    for suffix in ("parquet", "csv", "xlsx"):
        begun = time.perf_counter()
        result.save(folder / f"out.{suffix}")
        whole = scoring + time.perf_counter() - begun
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
        share = 1 - sum(in_models) / whole
        print(f"{suffix}: {whole:.0f} s, {share:.0%} outside the models, {peak:.1f} GB", flush=True)


def write_rows(path, header, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])


def score_with(lm):
    options = ["--preset", "starter", "--lm", lm, "--device", "cpu"]
    return ["-m", "psynorm", "score", "design.csv", *options]


def edits(folder, sentences, lm, rounds):
    def seconds(texts):
        write_rows(folder / "design.csv", ["sentence"], [[each] for each in texts])
        return run(folder, *score_with(lm))[0]

    timings = []
    with patch.dict(os.environ, PSYNORM_CACHE=str(folder / "cache"), PSYNORM_NO_STORE=""):
        seconds(sentences[-5:])  # this indexes the n-grams and times the kernels, once a machine
        for _ in range(rounds):
            run(folder, "-m", "psynorm", "models", "--clear-store")
            edited = sentences[:500]
            edited[::100] = sentences[500:505]
            timings.append([seconds(texts) for texts in (sentences[:500], edited, edited)])
    first, five, none = map(min, zip(*timings, strict=True))
    print(f"first run: {first:.2f} s")
    print(f"after five edits: {five:.2f} s, {first / five:.1f}x faster")
    print(f"after no edit: {none:.2f} s, {none / first:.2f} of the first run")


def peer(folder, sentences, lm, rounds):
    from surprisal import factorial

    texts = factorial(sentences[:160], "")
    rows = [(1 + n // 4, "abcd"[n % 4], text) for n, text in enumerate(texts)]
    write_rows(folder / "design.csv", ["item", "condition", "sentence"], rows)
    commands = score_with(lm), ["-c", MINICONS_SCRIPT, lm]
    timings = [[run(folder, *each)[0] for each in commands] for _ in range(rounds)]
    ours, theirs = map(min, zip(*timings, strict=True))
    print(f"psynorm score: {ours:.2f} s; minicons script: {theirs:.2f} s; {theirs / ours:.2f}x")


def stand_in(folder):
    from surprisal import save_stand_in

    save_stand_in(folder, "google-bert/bert-base-chinese")
    return folder


def main():
    parts = {each.__name__: each for each in (start, wide, long, large, edits, peer)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sentences", type=Path)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--lm", type=Path, help="the model's folder, for edits and peer")
    parser.add_argument("--rounds", type=int, default=3, help="edits and peer keep the best")
    arguments = parser.parse_args()
    sentences = arguments.sentences.read_text("utf-8").splitlines()
    os.environ["PSYNORM_NO_STORE"] = "1"
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package is compiled already
    for name in arguments.parts:
        with tempfile.TemporaryDirectory() as temporary:
            folder = Path(temporary)
            if name in ("edits", "peer"):
                lm = (arguments.lm or stand_in(folder / "model")).resolve()
                parts[name](folder, sentences, lm, arguments.rounds)
            else:
                parts[name](folder, sentences)


if __name__ == "__main__":
    main()
