"""Progress bars that appear only on long work, and only where someone is watching."""

import sys

from tqdm import tqdm


def progress_bar(description: str, total: int | None, unit: str) -> tqdm:
    in_notebook = "ipykernel" in sys.modules
    return tqdm(
        desc=description,
        total=total,
        unit=f" {unit}",
        unit_scale=True,
        delay=2,
        leave=False,
        disable=False if in_notebook else None,
    )
