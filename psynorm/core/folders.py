"""The layout of every trained folder: a versioned JSON settings file, and the files beside it."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from psynorm.core.destination import back_up_if_edited, remember
from psynorm.core.errors import PsynormError, explaining_os_errors, first_line
from psynorm.core.files import atomic

_EDITABLE = (".csv", ".png")  # the parts that people open, and may annotate
_FIX = "Close any of its files that are open, free some disk space, or choose another place."


@dataclass(frozen=True)
class FolderFormat:
    """One kind of folder, such as `FolderFormat("vectors.json", version=1)`."""

    settings_name: str
    version: int

    def holds(self, folder: Path) -> bool:
        return (folder / self.settings_name).is_file()

    def check_output(self, folder: Path) -> None:
        """Refuse, before any training, a place that is in use or cannot be written."""
        if folder.is_file():
            raise PsynormError(f"{folder} is a file. Give -o the name of a new folder.")
        with explaining_os_errors(f"Cannot write to {folder}", _FIX):
            in_use = folder.is_dir() and any(path.name[0] != "." for path in folder.iterdir())
            if in_use and not self.holds(folder):
                raise PsynormError(f"{folder} holds other files. Give -o the name of a new folder.")
            existing = next(path for path in (folder, *folder.absolute().parents) if path.exists())
            tempfile.TemporaryFile(dir=existing).close()
            for table in folder.glob("*.csv"):
                table.open("ab").close()  # fails on Windows while Excel has it open

    def write_settings(self, folder: Path, settings: dict[str, Any]) -> None:
        fields = {"format_version": self.version, **settings}
        with atomic(folder / self.settings_name) as scratch:
            scratch.write_text(json.dumps(fields, ensure_ascii=False, indent=2) + "\n", "utf-8")

    @contextmanager
    def writing(self, folder: Path, settings: dict[str, Any]) -> Iterator[Path]:
        """Yield a scratch folder whose contents move into `folder` only if the block succeeds.

        `settings` are written last, so the block may add to them.
        """
        with explaining_os_errors(f"Cannot write to {folder}", _FIX):
            folder.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(prefix=".partial-", dir=folder) as name:
                scratch = Path(name)
                yield scratch
                parts = list(scratch.iterdir())
                self.write_settings(scratch, settings)
                editable = [part for part in parts if part.suffix in _EDITABLE]
                for part in editable:
                    back_up_if_edited({folder / part.name: part})
                _move_in([*parts, scratch / self.settings_name], folder)
                for part in editable:
                    remember([folder / part.name])

    @contextmanager
    def reading(self, folder: Path) -> Iterator[dict[str, Any]]:
        """Yield the settings. Whatever fails inside the block is reported as damage."""
        try:
            settings = json.loads((folder / self.settings_name).read_bytes())
            if (version := settings.pop("format_version")) > self.version:
                raise PsynormError(
                    f"{folder} has format version {version}. Upgrade psynorm to read it."
                )
            yield settings
        except PsynormError:
            raise
        except Exception as error:  # each library that reads a part has errors of its own
            raise PsynormError(
                f"{folder} or its {self.settings_name} is damaged ({first_line(error)}). "
                "Copy the folder again, or train it again."
            ) from error


def _move_in(parts: list[Path], folder: Path) -> None:
    """Move all the parts into `folder`, or none of them.

    The last part is the settings file. The old one leaves first and the new one arrives last, so a
    run that is killed midway never leaves a mixed folder that can be opened.
    """
    aside = parts[-1].with_name("replaced")
    aside.mkdir()
    old = [folder / part.name for part in reversed(parts) if (folder / part.name).exists()]
    moves = [(path, aside / path.name) for path in old]
    moves += [(part, folder / part.name) for part in parts]
    with ExitStack() as undo:
        for source, target in moves:
            source.rename(target)
            undo.callback(target.rename, source)
        undo.pop_all()
