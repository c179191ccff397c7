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
from psynorm.core.columns import PLACES, Column
from psynorm.core.provenance import Card
from psynorm.scoring.measure import INFORMATION, Measure
from psynorm.scoring.options import RunOptions
from psynorm.scoring.toolkit import Toolkit


def about_table(
    toolkit: Toolkit, options: RunOptions, settings: dict[str, Any], columns: Iterable[Column]
) -> pd.DataFrame:
    measures = {
        column: next(measure for measure in toolkit.measures if measure.describes(column))
        for column in columns
    }
    used = list(dict.fromkeys(measures.values()))
    rows = [
        ("summary", "signature", _signature(toolkit, options)),
        ("summary", "methods", _methods(toolkit, options, used)),
        *(("versions", name, number) for name, number in _versions(bool(toolkit.neural)).items()),
    ]
    for label, card in toolkit.cards.items():
        names = {"unit": "tag set" if label == "segmenter" else "token unit"}
        rows += [(label, names.get(k, k), value) for k, value in asdict(card).items() if value]
    rows += [("settings", k, json.dumps(v, ensure_ascii=False)) for k, v in settings.items()]
    rows += [("sources", each.name, each.credit) for each in used if each.credit]
    rows += [("columns", column.name, _meaning(column, each)) for column, each in measures.items()]
    return pd.DataFrame(rows, columns=["section", "name", "value"], dtype="str")


def cite_all(sources: Iterable[Any]) -> str:
    """Name some models or word lists for a paper: "A (its citation), B and C"."""
    names = [_cited(source.card) for source in sources]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _meaning(column: Column, measure: Measure) -> str:
    place = f"{PLACES[column.place]}. " if column.place else ""
    unit = column.unit if measure.unit == INFORMATION else measure.unit
    return place + measure.meaning + (f" ({unit})" if unit else "")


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


def _methods(toolkit: Toolkit, options: RunOptions, used: list[Measure]) -> str:
    tagger = toolkit.segmenter.card
    sentences = [
        f"The stimuli were normed with psynorm {__version__}.",
        f"Words were segmented{' and tagged' if tagger.unit else ''} with {_cited(tagger)}.",
    ]
    # A paper describes the language models before the word measures.
    for measure in sorted(used, key=lambda each: not each.per_model):
        if measure.methods:
            sentences += measure.methods(toolkit, options)
        elif measure.credit:
            meaning = measure.meaning[0].lower() + measure.meaning[1:]
            sentences.append(f"The measure {measure.name} ({meaning}) is from {measure.credit}.")
    return " ".join(sentences)


def _cited(card: Card) -> str:
    name, _, aside = card.name.removesuffix(")").partition(" (")
    notes = "; ".join(filter(None, [aside, card.details, card.citation]))
    return f"{name} ({notes})" if notes else card.name
