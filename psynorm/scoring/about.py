"""The about table: all that a reader needs to cite, understand and repeat a run."""

import json
import re
from collections.abc import Iterable
from dataclasses import asdict
from functools import cache
from importlib.metadata import version
from platform import python_version
from typing import Any

import pandas as pd

from psynorm import __version__
from psynorm.core.provenance import Card
from psynorm.scoring.columns import explain
from psynorm.scoring.options import RunOptions
from psynorm.scoring.toolkit import Toolkit


def about_table(
    toolkit: Toolkit, options: RunOptions, settings: dict[str, Any], columns: Iterable[str]
) -> pd.DataFrame:
    rows = [
        ("summary", "signature", _signature(toolkit, options)),
        ("summary", "methods", _methods(toolkit, options)),
        *(("versions", name, number) for name, number in _versions(bool(toolkit.neural)).items()),
    ]
    for label, card in toolkit.cards.items():
        names = {"unit": "tag set" if label == "segmenter" else "token unit"}
        rows += [(label, names.get(k, k), value) for k, value in asdict(card).items() if value]
    rows += [("settings", k, json.dumps(v, ensure_ascii=False)) for k, v in settings.items()]
    labels = [*toolkit.models, *toolkit.classifiers, "embeddings"]
    rows += [("columns", *each) for each in explain(columns, labels, options.unit).items()]
    return pd.DataFrame(rows, columns=["section", "name", "value"], dtype="str")


@cache
def _versions(neural: bool) -> dict[str, str]:
    packages = ("torch", "transformers") if neural else ()
    return {"psynorm": __version__, "python": python_version()} | {p: version(p) for p in packages}


def _signature(toolkit: Toolkit, options: RunOptions) -> str:
    parts = [f"psynorm:{__version__}", f"lang:{toolkit.language}"]
    for label, card in toolkit.cards.items():
        name = toolkit.segmenter_name if label == "segmenter" else label
        parts.append(f"{name}:{re.split('[ :]', card.revision)[-1][:12]}")
    parts += [f"unit:{options.unit}", f"bos:{'no' if options.no_bos else 'yes'}"]
    return "|".join([*parts, f"dtype:{toolkit.dtype}"])


def _methods(toolkit: Toolkit, options: RunOptions) -> str:
    tagger = toolkit.segmenter.card
    sentences = [
        f"The stimuli were normed with psynorm {__version__}.",
        f"Words were segmented{' and tagged' if tagger.unit else ''} with {_cited(tagger)}.",
    ]
    models = [_cited(model.card) for model in toolkit.causal.values()]
    models += [_cited(model.card) for model in toolkit.ngrams.values()]
    if models:
        start = (
            "No start token was used, so first words have no value"
            if options.no_bos
            else "The first word was conditioned on the model's start token"
        )
        sentences += [
            f"Surprisal (Hale 2001; Levy 2008) and next-token entropy, in {options.unit}, "
            f"were computed with {_listed(models)}.",
            "A word's surprisal is the sum over its tokens, given all earlier text, context "
            f"included. {start}, and no end token was counted.",
        ]
    if toolkit.ngrams:
        sentences.append("The n-gram models were queried with KenLM (Heafield 2011).")
    if masked := [_cited(model.card) for model in toolkit.masked.values()]:
        sentences.append(
            f"Pseudo-surprisal was computed with {_listed(masked)}, masking each token and the "
            "rest of its word (Kauf and Ivanova 2023)."
        )
    if lists := [_cited(source.card) for source in toolkit.word_frequencies.values()]:
        sentences.append(
            f"Word frequencies are Zipf values (van Heuven et al. 2014) from {_listed(lists)}."
        )
    return " ".join(sentences)


def _cited(card: Card) -> str:
    name, _, aside = card.name.removesuffix(")").partition(" (")
    notes = "; ".join(filter(None, [aside, card.details, card.citation]))
    return f"{name} ({notes})" if notes else card.name


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
