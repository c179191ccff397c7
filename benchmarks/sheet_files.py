"""Time reading, writing and loading sheets, with no scoring between.

    python benchmarks/sheet_files.py 100000
    python benchmarks/sheet_files.py 1000 --pandas    # also the same tables through pandas' writers

The tables are those of the scored example, repeated to 13 words and 50 tokens a sentence, with
fresh random values so that they do not compress.
"""

import argparse
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd

import psynorm
from psynorm import sheets
from psynorm.core.tables import TABLE_NAMES
from psynorm.tasks.shared.design_options import StudyOptions
from psynorm.tasks.shared.study import open_study

EXAMPLE = Path(__file__).parents[1] / "stimuli" / "chinese_2x2.xlsx"


@contextmanager
def timed(what):
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    print(f"{what:<22}{time.perf_counter() - wall:7.2f} s{time.process_time() - cpu:7.2f} s of CPU")


def repeated(table, rows):
    table = table.iloc[np.arange(rows) % len(table)].reset_index(drop=True)
    noise = np.random.default_rng(0).random
    return table.assign(**{name: table[name] + noise(rows) for name in table.select_dtypes(float)})


def enlarged(result, size):
    number = np.arange(size)
    sentences = repeated(result.sentences, size)
    sentences["sentence"] = [f"第{at}天/{text}" for at, text in enumerate(sentences["sentence"])]
    return result.with_frames(
        sentences=sentences.assign(item=number // 4, row=number + 2, sentence_index=number + 1),
        words=repeated(result.words, 13 * size).assign(sentence_index=number.repeat(13) + 1),
        tokens=repeated(result.tokens, 50 * size).assign(sentence_index=number.repeat(50) + 1),
    )


def through_pandas(result, folder):
    with timed("pandas to_csv"):
        for name in TABLE_NAMES:
            getattr(result, name).to_csv(folder / f"pandas.{name}.csv", index=False)
    with timed("pandas to_excel"), pd.ExcelWriter(folder / "pandas.xlsx", "openpyxl") as book:
        for name in TABLE_NAMES:
            getattr(result, name).to_excel(book, sheet_name=name, index=False)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sentences", type=int)
    parser.add_argument("--pandas", action="store_true")
    arguments = parser.parse_args()
    result = enlarged(psynorm.score(EXAMPLE, preset="starter"), arguments.sentences)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for suffix in ("csv", "xlsx"):
            path = folder / f"in.{suffix}"
            sheets.write_tables(path, {"stimuli": result.sentences[result.user_columns]})
            with timed(f"read {suffix}"):
                (source,) = sheets.read(path)
        result.stimulus_keys = dict(enumerate(source.keys, 1))
        for suffix in ("csv", "parquet", "xlsx"):
            with timed(f"write {suffix}"):
                sheets.write([(result, source)], folder / f"out.{suffix}")
            with timed(f"load {suffix}"):
                psynorm.load(folder / f"out.{suffix}")
            with timed(f"open {suffix}"):  # as compare, match and lists begin
                open_study(StudyOptions(folder / f"out.{suffix}"))
        if arguments.pandas:
            through_pandas(result, folder)


if __name__ == "__main__":
    main()
