"""--target-region: the target is the same region of every sentence."""

import regex

from psynorm.core.errors import PsynormError
from psynorm.core.problems import Cell, Problem, ReadingKind
from psynorm.scoring.stimulus import Stimulus
from psynorm.sheets.layout import NONE, Layout
from psynorm.sheets.reading.faults import mark_faults, no_target
from psynorm.sheets.reading.shapes import region_slots
from psynorm.sheets.reading.table import SheetTable
from psynorm.text.script import is_punctuation
from psynorm.text.spans import Span


def find_target_region(table: SheetTable, layout: Layout) -> int | str | None:
    """Return the region's name, or a negative number that counts back from the last region."""
    if layout.target_region is None:
        return None
    wanted, slots = str(layout.target_region), region_slots(layout.regions, table.finder)
    if not slots and layout.marks == NONE:
        raise PsynormError(
            f"--target-region needs regions, and {table.name} has none. "
            "Use --regions or --marks (--marks space makes each word a region)."
        )
    for slot in slots:
        if wanted == slot.name or table.finder.get(wanted) in slot.columns:
            return slot.name
    number = int(wanted) if regex.fullmatch(r"-?\d+", wanted) else None
    if number is None or (slots and abs(number) > len(slots)):
        names = "".join(f"{slot.name}, " for slot in slots)
        raise PsynormError(
            f"--target-region {wanted} is not a region of {table.name}. "
            f"Use {names}a region's number from 1, or -1 for the last."
        )
    if number < 0:
        return number
    return slots[number - 1].name if slots else str(number)  # marked regions are named 1, 2...


def region_target(
    stimulus: Stimulus, wanted: int | str, cell: Cell
) -> tuple[Span | None, list[Problem]]:
    """Return the span of one sentence's target region, and anything that is wrong with it."""
    regions = stimulus.regions
    if isinstance(wanted, int):
        found = regions[wanted] if -wanted <= len(regions) else None
    else:
        found = next((region for region in regions if region.name == wanted), None)
    if found is None:
        problem = f"The sentence has no region {wanted}."
        return None, [no_target(cell, problem, "Check its regions.")]
    span, faults = (found.start, found.end), []
    if is_punctuation(stimulus.text[found.start : found.end]):
        problem, effect = "The target region is only punctuation.", "Its values are no word's."
        fix = "Check --target-region."
        faults = [Problem(ReadingKind.PUNCTUATION_TARGET, "warning", problem, effect, fix, cell)]
    return span, [*faults, *mark_faults(cell, stimulus.text, span)]
