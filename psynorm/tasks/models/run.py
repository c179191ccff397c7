"""Which models the presets use, and whether those on this machine give the published values."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from psynorm.core import store
from psynorm.core.options import takes
from psynorm.models import hub
from psynorm.models.presets import BUNDLED_NAMES, PRESETS, ModelOptions
from psynorm.models.reference_values import REFERENCES, Reference
from psynorm.tasks.models.options import ListModelsOptions, VerifyModelsOptions
from psynorm.tasks.score.run import Scorer
from psynorm.tasks.shared.loading import fetch_models
from psynorm.text import hanlp_hub


@takes(ListModelsOptions)
def list_models(options: ListModelsOptions) -> pd.DataFrame:
    """Return a row for each model of each preset, which says whether it is on this machine.

    Example:
        >>> psynorm.list_models("starter")["present"].tolist()
        [True, True, True, True]
    """
    preset = options.preset
    if options.download:
        fetch_models(ModelOptions(preset=preset or ModelOptions.preset))
    rows = [(name, *part) for name in _chosen(preset) for part in _parts(ModelOptions(preset=name))]
    return pd.DataFrame(rows, columns=["preset", "part", "model", "present"])


@takes(VerifyModelsOptions)
def verify_models(options: VerifyModelsOptions) -> pd.DataFrame:
    """Check one preset, or every preset that is on this machine, against published values.

    Example:
        >>> set(psynorm.verify_models("starter")["status"])
        {'ok'}
    """
    preset = options.preset
    rows = []
    for name in _chosen(preset):
        present = preset or list_models(name)["present"].all()
        scorer = Scorer(preset=name, device=options.device, no_store=True) if present else None
        for reference in (each for each in REFERENCES if each.preset == name):
            outcome = _check(scorer, reference) if scorer else ("not run", "not downloaded")
            rows.append((name, reference.source, reference.text, reference.column, *outcome))
    return pd.DataFrame(rows, columns=["preset", "source", "text", "column", "status", "found"])


def clear_store() -> int:
    """Delete the scores that were kept from earlier runs, and return how many bytes that freed.

    Example:
        >>> psynorm.clear_store() >= 0
        True
    """
    return store.clear()


def _chosen(preset: str | None) -> list[str]:
    return [preset] if preset else list(PRESETS)


def _parts(options: ModelOptions) -> Iterator[tuple[str, str, bool]]:
    if options.segmenter_name == "hanlp":
        for part, name in {"words": options.hanlp_tok, "pos": options.hanlp_pos}.items():
            yield part, str(name), hanlp_hub.on_disk(str(name))
    else:
        yield "words", options.segmenter_name, True
    for label, source in (options.sources("lm") | options.sources("ngram")).items():
        bundled = Path(source).name in BUNDLED_NAMES
        name = f"{Path(source).name} (bundled)" if bundled else source
        yield label, name, hub.on_disk(source) is not None


def _check(scorer: Scorer, reference: Reference) -> tuple[str, str]:
    table = getattr(scorer.score([reference.text], **reference.options), reference.table)
    if reference.table == "tokens":
        table = table[table["model"].isin(list(scorer.toolkit.causal))]
    found = table[reference.column].tail(len(reference.values))
    if not reference.tolerance:
        same, detail = tuple(found) == reference.values, " ".join(found)
    else:
        expected = np.array(reference.values, float)
        difference = np.abs(found.to_numpy() - expected)[~np.isnan(expected)].max()
        same, detail = difference <= reference.tolerance, f"differs by {difference:.1g}"
    return "ok" if same else "FAILED", detail
