"""Folders of trained vectors and classifiers: a settings file, and the files that it describes."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from psynorm.errors import PsynormError, first_line


@dataclass(frozen=True)
class FolderFormat:
    settings_name: str
    version: int

    def holds(self, folder: Path) -> bool:
        return (folder / self.settings_name).is_file()

    def check_output(self, folder: Path) -> None:
        """Refuse, before any training, a place that is in use or cannot be written."""
        if folder.is_file():
            raise PsynormError(f"{folder} is a file. Give -o the name of a new folder.")
        with _writing_to(folder):
            in_use = folder.is_dir() and any(path.name[0] != "." for path in folder.iterdir())
            if in_use and not self.holds(folder):
                raise PsynormError(f"{folder} holds other files. Give -o the name of a new folder.")
            existing = next(path for path in (folder, *folder.absolute().parents) if path.exists())
            tempfile.TemporaryFile(dir=existing).close()

    @contextmanager
    def writing(self, folder: Path, settings: dict[str, Any]) -> Iterator[Path]:
        """Yield a scratch folder whose contents move into `folder` only if the block succeeds.

        `settings` are written last, so the block may add to them.
        """
        with _writing_to(folder):
            folder.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(prefix=".partial-", dir=folder) as name:
                scratch = Path(name)
                yield scratch
                parts = list(scratch.iterdir())
                text = json.dumps(
                    {"format_version": self.version, **settings}, ensure_ascii=False, indent=2
                )
                (scratch / self.settings_name).write_text(text + "\n", "utf-8")
                # Without its settings a folder does not load, so old and new parts never mix.
                (folder / self.settings_name).unlink(missing_ok=True)
                for part in [*parts, scratch / self.settings_name]:
                    if (folder / part.name).is_dir():
                        shutil.rmtree(folder / part.name)
                    part.replace(folder / part.name)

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
                f"{folder} is damaged ({first_line(error)}). "
                "Copy the folder again, or train it again."
            ) from error


@contextmanager
def _writing_to(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise PsynormError(
            f"Cannot write to {folder}: {error.strerror or error}. "
            "Free some disk space, or choose another place."
        ) from error
