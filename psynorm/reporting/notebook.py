"""How results look in a notebook: their first rows, and where to find the rest."""

from collections.abc import Mapping, Sequence

import pandas as pd

from psynorm.core.tables import TABLE_NAMES, Tables, label_columns
from psynorm.reporting.shading import scales, shaded_sentences
from psynorm.reporting.templating import render

_SENTENCES = 8
_ROWS = 20


def result_html(tables: Tables) -> str:
    """Show the first sentences, shaded by the first model's surprisal, and the first problems."""
    tables = tables.renumbered()
    first = tables.sentences.head(_SENTENCES)
    keys = first[label_columns(tables.settings)]
    names = [" ".join(str(key) for key in row if pd.notna(key)) for row in keys.to_numpy(object)]
    shown = scales(tables)[:1]
    problems = tables.problems.sort_values(
        "severity", key=lambda kind: kind == "note", kind="stable"
    )
    return render(
        "notebook.html",
        notes=[", ".join(f".{name} {len(getattr(tables, name)):,} rows" for name in TABLE_NAMES)],
        sentences=shaded_sentences(tables, first[[]].assign(item="", condition=names), shown),
        scales=shown,
        tables={"problems": problems[["cell", "severity", "problem"]]},
        limit=5,
    )


def tables_html(notes: Sequence[str], tables: Mapping[str, pd.DataFrame]) -> str:
    """Show the notes, then the first rows of each table under its name."""
    return render("notebook.html", notes=notes, sentences=[], scales=[], tables=tables, limit=_ROWS)
