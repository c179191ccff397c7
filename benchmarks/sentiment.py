"""Accuracy of train-classifier on a balanced, de-duplicated, held-out sixth of hotel reviews.

    python benchmarks/sentiment.py ChnSentiCorp_htl_all.csv [--preset NAME | --embeddings FILE]

The file is Tan Songbo's, from github.com/SophonPlus/ChineseNlpCorpus.
"""

import argparse
import tempfile
import time

import pandas as pd
from scipy.stats import binomtest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import psynorm
from psynorm.models.classifier import load_classifier


def split(path: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    reviews = pd.read_csv(path, dtype=str).dropna()
    # Some reviews were posted again with a postscript, so copies are told by their openings.
    opening = reviews["review"].str.replace(r"[^0-9A-Za-z一-鿿]", "", regex=True).str[:30]
    reviews = reviews[~opening.duplicated()]
    size = reviews["label"].value_counts().min()
    balanced = reviews.groupby("label").sample(size, random_state=0)
    held_out = balanced.groupby("label").sample(size // 6, random_state=0)
    return balanced.drop(held_out.index), held_out


def report(name: str, right: pd.Series) -> None:
    low, high = binomtest(int(right.sum()), len(right)).proportion_ci(method="wilson")
    print(f"{name}: {right.mean():.1%} of {len(right)} (95% interval {low:.1%} to {high:.1%})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("reviews")
    for option in ("--preset", "--embeddings", "--masked-lm", "--lm", "--output"):
        parser.add_argument(option, default=argparse.SUPPRESS)
    options = vars(parser.parse_args())
    training, held_out = split(options.pop("reviews"))

    baseline = make_pipeline(
        TfidfVectorizer(analyzer="char", ngram_range=(1, 3), sublinear_tf=True, min_df=2),
        LogisticRegression(C=20, max_iter=300),
    ).fit(training["review"], training["label"])
    report("Character TF-IDF", held_out["label"] == baseline.predict(held_out["review"]))

    with tempfile.TemporaryDirectory() as scratch:
        started = time.perf_counter()
        options.setdefault("output", scratch)
        trained = psynorm.train_classifier(training, text="review", label="label", **options)
        print(f"{trained}; {time.perf_counter() - started:.0f} s", flush=True)
        probabilities = load_classifier(trained).probabilities(held_out["review"].tolist())
    # A review that gets no probabilities counts as wrong.
    predicted = probabilities.dropna().idxmax(axis=1).reindex(probabilities.index)
    report("BiLSTM", predicted == held_out["label"].to_numpy())
    print(f"{predicted.isna().sum()} got no probabilities.")


if __name__ == "__main__":
    main()
