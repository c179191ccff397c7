"""Check psynorm against published values and human data, through the public API alone.

    python benchmarks/validation.py DATA_FOLDER --preset starter --preset english -o OUT_FOLDER

docs/validation.md says where to get each file. A study whose file is absent is listed as not run.
"""

import argparse
import csv
import json
import tarfile
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from matplotlib.figure import Figure

import psynorm

PANELS = []  # (title, x label, x, y label, y) of each plot


def surprisals(table):
    """Model label -> its surprisal column."""
    columns = table.filter(regex=r"^(?!target|pre1|spill).*(?<!mean|nset|nded)_surprisal_bits$")
    return {name.removesuffix("_surprisal_bits"): values for name, values in columns.items()}


def by_region(scorer, table, text, sentence):
    """Score rows that are the regions of sentences. Returns a row of `regions` for each."""
    marked = table.groupby(sentence, sort=False)[text].agg("|".join)
    result = scorer.score(marked.tolist(), marks="|")
    words = result.words[~result.words["is_punct"]].groupby(["sentence_index", "region"])
    lexical = words.agg(length=("n_chars", "sum"), zipf=("zipf", "mean")).reset_index()
    regions = result.regions.merge(lexical, how="left")
    assert len(regions) == len(table)
    return regions.set_axis(table.index)


def correlation(name, model, ours, theirs, method="pearson"):
    both = pd.concat([ours, theirs], axis=1).dropna().astype(float)
    return name, model, both.corr(method).iloc[0, 1], "", len(both)


def effect(name, model, table, surprisal, cluster, controls="length + zipf"):
    """The slope on surprisal beyond the controls, with errors clustered by `cluster`."""
    table = table[["y", "length", "zipf"]].astype(float).assign(s=surprisal, group=cluster).dropna()
    groups = {"groups": pd.factorize(table["group"])[0]}
    fit = smf.ols(f"y ~ s + {controls}", table).fit(cov_type="cluster", cov_kwds=groups)
    left = smf.ols(f"y ~ {controls}", table).fit().resid
    PANELS.append(
        (model, "surprisal (bits)", table["s"], f"residual {name.split(' per ')[0]}", left)
    )
    low, high = fit.conf_int().loc["s"]
    return name, model, fit.params["s"], f"{low:.2g} to {high:.2g}", len(table)


def de_varda(scorer, path):
    data = pd.read_csv(path, keep_default_na=False, na_values=[""])
    sheet = data[["item", "word"]].set_axis(["before", "last"], axis=1)
    options = {"context": "before", "text": "last", "marks": "none"}
    single = data["is_multitoken_GPT2"] == 0
    [ours] = surprisals(scorer.score(sheet, no_bos=True, **options).sentences).values()
    error = (ours * np.log(2) - data["s_GPT2"])[single].abs()
    yield (
        "largest difference from GPT-2 values (nats)",
        "gpt2",
        error.max(skipna=False),
        "",
        len(error),
    )
    sentences = scorer.score(sheet, **options).sentences
    table = data.assign(y=data["N400"], zipf=sentences["mean_zipf"])
    for model, values in surprisals(sentences).items():
        yield effect("N400 per bit", model, table, values, data["sent_id"])


def natural_stories(scorer, path):
    data = pd.read_csv(path, sep="\t", quoting=csv.QUOTE_NONE, keep_default_na=False)
    data = data.sort_values(["item", "zone"])
    regions = by_region(scorer, data, "word", "item").assign(y=np.log(data["gmeanItemRT"]))
    for model, values in surprisals(regions).items():
        yield effect("log reading time per bit", model, regions, values, data["item"])


def beijing_sentences(scorer, path):
    data = pd.read_excel(path, sheet_name="word", engine="calamine")
    sentences = data.groupby("SN", sort=False)["WORD"].agg(" ".join)
    words = scorer.score(sentences.tolist(), spaces="words").words
    assert words["word"].tolist() == data["WORD"].tolist()
    for model, values in surprisals(words).items():
        PANELS.append((model, "surprisal (bits)", values, "logit cloze", 2 * data["PRED"]))
        yield correlation("r of surprisal with logit cloze", model, values, data["PRED"])
    whole = words.loc[~words["flags"].str.contains("ngram:split_word"), "ngram_surprisal_bits"]
    yield correlation("the same, less words that it must split", "ngram", whole, data["PRED"])
    same = (words["strokes"] == data["STRK"]).dropna()
    yield "share of words with the same strokes", "", same.mean(), "", len(same)
    for ours, theirs in [("zipf", "WF_SUB"), ("zipf", "WF_BLI"), ("wiki_zipf", "WF_BLI")]:
        listed = np.log10(data[theirs].where(data[theirs] > 0))
        yield correlation(f"r of {ours} with log {theirs}", "", words[ours], listed)
    for n in (1, 2):
        same = (words[f"c{n}_strokes"] == data[f"C{n}_STRK"])[data["LEN"] >= n].dropna()
        yield f"share with the same c{n}_strokes", "", same.mean(), "", len(same)
        for theirs in (f"CF{n}_SUB", f"CF{n}_BLI"):
            listed = np.log10(data[theirs].where(data[theirs] > 0))
            yield correlation(f"r of c{n}_zipf with log {theirs}", "", words[f"c{n}_zipf"], listed)


def jaeger(scorer, path):
    data = pd.read_csv(path).sort_values(["item", "cond", "wordn"])
    regions = by_region(scorer, data, "word", ["item", "cond"]).assign(y=data["mean_log_rt"])
    for model, values in surprisals(regions).items():
        yield effect("log reading time per bit", model, regions, values, data["item"])
        yield effect("the same, with no controls", model, regions, values, data["item"], "1")
        PANELS.pop()


def zhoblimp(scorer, path):
    with tarfile.open(path) as archive:
        files = [archive.extractfile(each) for each in archive if each.name.endswith(".jsonl")]
        pairs = pd.DataFrame([json.loads(line) for file in files for line in file])
    texts = [*pairs["sentence_good"], *pairs["sentence_bad"]]
    for model, values in surprisals(scorer.score(texts, marks="none").sentences).items():
        good, bad = values.to_numpy().reshape(2, -1)
        gap = (bad - good)[~np.isnan(bad - good)]
        right = np.where(np.abs(gap) < 1e-3, 0.5, gap > 0)
        yield "minimal-pair accuracy", model, right.mean(), "", len(gap)


def universal_dependencies(scorer, path):
    gold = [
        [line.split("\t")[1] for line in block.splitlines() if not line.startswith("#")]
        for block in path.read_text("utf-8").strip().split("\n\n")
    ]
    words = scorer.score(["".join(each) for each in gold], marks="none").words
    found = words.groupby("row")["word"].agg(list)

    def spans(sentences):
        edges = (
            accumulate((len(w.replace(" ", "")) for w in each), initial=0) for each in sentences
        )
        return {(i, span) for i, each in enumerate(edges) for span in pairwise(each)}

    ours, theirs = spans(found), spans(gold)
    f1 = 2 * len(ours & theirs) / (len(ours) + len(theirs))
    yield "segmentation F1", scorer.options.segmenter_name, f1, "", len(theirs)


STUDIES = {
    "en": [
        ("de Varda et al.", "devarda_all_measures.csv", de_varda),
        ("Natural Stories", "naturalstories_wordinfo.tsv", natural_stories),
    ],
    "zh": [
        ("Beijing Sentence Corpus", "BSC.Word.Info.v2.xlsx", beijing_sentences),
        ("Jäger et al.", "jaeger15_region_means.csv", jaeger),
        ("ZhoBLiMP", "ZhoBLiMP.tar.gz", zhoblimp),
        ("UD GSDSimp", "zh_gsdsimp-ud-dev.conllu", universal_dependencies),
    ],
}


def plot(panels, path):
    """Each outcome in ten bins of surprisal, with 95% intervals."""
    studies = list(dict.fromkeys(panel[0] for panel in panels))
    figure = Figure(figsize=(3.1 * len(studies), 3), layout="constrained")
    axes = dict(zip(studies, figure.subplots(1, len(studies), squeeze=False)[0], strict=True))
    for study, model, x_label, x, y_label, y in panels:
        bins = pd.DataFrame({"x": x, "y": y}).dropna().groupby(pd.qcut(x, 10))
        means, spread = bins.mean(), 1.96 * bins["y"].sem()
        axes[study].errorbar(means["x"], means["y"], spread, marker="o", ms=3, label=model)
        axes[study].set(title=study, xlabel=x_label, ylabel=y_label)
        axes[study].legend(fontsize=8)
    figure.savefig(path, dpi=110)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--preset", action="append", required=True)
    parser.add_argument("-o", "--output", type=Path, required=True)
    arguments = parser.parse_args()
    rows, panels = [], []
    for preset in arguments.preset:
        scorer = psynorm.Scorer(preset=preset, no_store=True)
        for name, file, study in STUDIES[scorer.options.language_code]:
            path = arguments.data / file
            found = study(scorer, path) if path.is_file() else [(f"not run: no {file}",)]
            rows += [(preset, name, *row) for row in found]
            panels += [(name, *panel) for panel in PANELS]
            PANELS.clear()
    columns = ["preset", "data", "measure", "model", "value", "95% interval", "n"]
    table = pd.DataFrame([dict(zip(columns, row, strict=False)) for row in rows], columns=columns)
    arguments.output.mkdir(parents=True, exist_ok=True)
    table.to_csv(arguments.output / "validation.csv", index=False)
    if panels:
        plot(panels, arguments.output / "validation.png")
    print(table.to_string(index=False, float_format="{:.3g}".format))


if __name__ == "__main__":
    main()
