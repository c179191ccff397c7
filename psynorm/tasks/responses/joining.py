"""Put one task's norms into the normed file that --items names."""

from collections.abc import Sequence

import pandas as pd

from psynorm import sheets
from psynorm.core.errors import PsynormError
from psynorm.core.files import PathLike
from psynorm.core.tables import HUMAN_NORMS, Tables, human_table
from psynorm.human.extents import Extent, shown_text, with_targets
from psynorm.human.facts import SECTION, Norming
from psynorm.human.norming import Asked
from psynorm.scoring.stimulus import Stimulus
from psynorm.tasks.shared.human_norms import norm_keys, with_human_columns
from psynorm.tasks.shared.result import Result, open_result, scored_stimuli


class Items:
    """A normed file or a result of `score`, and its stimuli."""

    def __init__(self, source: Tables | PathLike, sheet: str | None) -> None:
        if isinstance(source, Result):
            self.result, name = source, "items"
        elif isinstance(source, Tables | pd.DataFrame):
            raise PsynormError("items must be a normed file, or a result of psynorm.score.")
        else:
            file = sheets.require_normed(source, sheet)
            self.result, name = open_result(file, sheet, with_vectors=True), file.path.name
        self.stimuli = with_targets(scored_stimuli(self.result, name).stimuli, self.result.scores)

    def with_norms(
        self, values: pd.DataFrame, tables: dict[str, pd.DataFrame], norming: Norming
    ) -> Result:
        """Replace this task's columns and tables, and leave those of the other task alone."""
        result = self.result
        keys = pd.Index(norm_keys(self.stimuli, result.scores), name="key", dtype="str")
        stored = values.set_axis(keys).dropna(how="all")
        stored = stored[~stored.index.duplicated()]
        if HUMAN_NORMS in result.frames:
            earlier = result.frames[HUMAN_NORMS].drop_duplicates("key").set_index("key")
            stored = earlier.drop(columns=list(stored), errors="ignore").join(stored, how="outer")
        about = result.about
        about = about[(about["section"] != SECTION) | (about["name"] != norming.task)]
        frames = {human_table(norming.task, name): table for name, table in tables.items()}
        frames[HUMAN_NORMS] = stored.dropna(how="all").reset_index()
        frames["about"] = pd.concat(
            [about, pd.DataFrame([norming.about_row], columns=about.columns)]
        )
        return with_human_columns(result.with_frames(**frames), self.stimuli)


def questions_of(
    stimuli: Sequence[Stimulus], extents: Sequence[Extent], answered: set[str]
) -> list[Asked]:
    """Say which of the answered questions showed each stimulus, and what its target is."""
    asked = []
    for each in stimuli:
        shown = (shown_text(each, extent) for extent in extents)
        target = each.text[slice(*each.target)] if each.target else ""
        asked.append(Asked(next((text for text in shown if text in answered), None), target))
    return asked
