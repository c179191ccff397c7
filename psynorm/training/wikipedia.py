"""The corpus `wikipedia:zh`: one language of the hub's `wikimedia/wikipedia` data set.

The set has a folder for each snapshot and language, such as `20231101.zh`. It holds Parquet files
named like `train-00000-of-00006.parquet`, with one article a row.
"""

import json
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

from tqdm import tqdm

from psynorm.core.errors import PsynormError
from psynorm.core.files import atomic, cache_folder, content_hash, writable_folder
from psynorm.text.languages import CHINESE, language_for
from psynorm.training.sources import CorpusDocument, end_to_end, read_documents

PREFIX = "wikipedia:"
DATA_SET = "wikimedia/wikipedia"
LICENCE = "CC BY-SA 3.0 and GFDL"

_ANSWER_SECONDS = 20
_CODE = re.compile(r"[a-z]{2,}(-[a-z]+)*")
_FILE = re.compile(r"(?P<snapshot>\d{8})\.(?P<language>[a-z-]+)/train-[\w-]+\.parquet")
# The Wikipedias whose address misleads. Min Nan's is in Latin letters, and Gan's and Wu's in hanzi.
_WRITTEN_AS = {"zh-min-nan": language_for("nan"), "gan": CHINESE, "wuu": CHINESE}


@dataclass(frozen=True)
class _File:
    name: str  # within the data set
    size: int
    sha256: str | None


@dataclass(frozen=True)
class _Snapshot:
    date: str  # as 20231101
    revision: str  # the data set's commit
    files: list[_File]


class Wikipedia:
    """The articles of one Wikipedia, or only the first `articles` of them."""

    def __init__(self, source: str, articles: int | None = None) -> None:
        self.code, self._most = source[len(PREFIX) :].strip().lower(), articles
        self.language = _WRITTEN_AS.get(self.code) or language_for(self.code)
        self._articles_read = 0
        if not _CODE.fullmatch(self.code):
            raise PsynormError(
                f"{source} names no language. Give the code in that Wikipedia's address, "
                "as in wikipedia:zh for zh.wikipedia.org."
            )
        if not self.language.has_full_stops:  # only they tell prose from headings and lists
            raise PsynormError(
                f"psynorm cannot find the sentences of {source}, which have no final stop. "
                "Cut the text with a tool for that language, and give it with --prepared."
            )

    def usual_segmenter(self) -> str:
        """Name the default segmenter. Chinese gets jieba, because HanLP would take days."""
        if self.language.default_segmenter is None:
            raise PsynormError(
                f"{PREFIX}{self.code} has no spaces between its words. "
                "Name a --segmenter that suits it, or use --tokens char."
            )
        return self.language.default_segmenter

    @cached_property
    def _folder(self) -> Path:
        return cache_folder() / "wikipedia" / self.code

    @cached_property
    def _snapshot(self) -> _Snapshot:
        """The list of files is saved, so a later run reads the same text and needs no network."""
        saved = self._folder / "snapshot.json"
        with suppress(OSError, ValueError, TypeError, LookupError):
            fields = json.loads(saved.read_bytes())
            files = [_File(**file) for file in fields["files"]]
            if self._path(files[0]).is_file():
                return _Snapshot(fields["date"], fields["revision"], files)
        snapshot = _newest_snapshot(self.code)
        writable_folder(self._folder, "Set PSYNORM_CACHE to a folder that you can write to.")
        with atomic(saved) as scratch:
            scratch.write_text(json.dumps(snapshot, default=vars), "utf-8")
        return snapshot

    @property
    def size(self) -> int | None:
        """The number of bytes to read, or None for a sample, where it is not known beforehand."""
        return None if self._most else sum(file.size for file in self._snapshot.files)

    def announce(self) -> None:
        """Say how much will be downloaded, before any of it is."""
        files = self._snapshot.files
        whole = _readable(sum(file.size for file in files))
        missing = [file for file in files if not self._path(file).is_file()]
        if not missing:
            plan = f"All of it is in {self._folder}."
        elif self._most:
            plan = (
                f"Only the files that hold its first {self._most:,} articles are downloaded, "
                f"to {self._folder}. The first is {_readable(files[0].size)}."
            )
        else:
            remaining = _readable(sum(file.size for file in missing))
            plan = f"Downloading {remaining} to {self._folder}."
        count = f"{len(files)} file{'s' * (len(files) > 1)}"
        print(f"{self._title} is {whole}, in {count}. {plan}", file=sys.stderr, flush=True)

    def documents(self) -> Iterator[tuple[CorpusDocument, int]]:
        """Yield each article with the bytes read so far, downloading each file when needed."""
        self.language = _WRITTEN_AS.get(self.code) or language_for(self.code)
        self._articles_read = 0
        files = (read_documents([self._fetch(file)], "text", None) for file in self._snapshot.files)
        for entry in islice(end_to_end(files), self._most):
            self._articles_read += 1
            yield entry

    def _path(self, file: _File) -> Path:
        return self._folder / file.name.replace("/", ".")

    def _fetch(self, file: _File) -> Path:
        """Return the file's local copy, downloading it if it is absent or damaged."""
        from huggingface_hub import hf_hub_url

        from psynorm.core.downloads import DownloadError, download

        path = self._path(file)
        if _is_intact(path, file):
            return path
        path.unlink(missing_ok=True)
        revision = self._snapshot.revision
        try:
            download(hf_hub_url(DATA_SET, file.name, repo_type="dataset", revision=revision), path)
        except DownloadError as error:
            raise PsynormError(
                f"Cannot get {self._title} ({error}). Run the command again to go on from here, "
                "or set HF_ENDPOINT to a mirror."
            ) from error
        if not _is_intact(path, file):
            path.unlink()
            raise PsynormError(
                f"The download of {file.name} is not the file that the hub lists. "
                "Run the command again, or set HF_ENDPOINT to another mirror."
            )
        return path

    @property
    def _title(self) -> str:
        date = self._snapshot.date
        language = self.language.name if self.code == self.language.code else self.code
        return f"{language} Wikipedia of {date[:4]}-{date[4:6]}-{date[6:]}"

    @property
    def name(self) -> str:
        """The name for a methods section. It is final only once the articles have been read."""
        is_sample = self._articles_read == self._most
        return f"{self._title}, first {self._most:,} articles" if is_sample else self._title

    def record(self) -> dict[str, Any]:
        """Describe what was read, for the corpus's manifest."""
        return {
            "data_set": DATA_SET,
            "subset": f"{self._snapshot.date}.{self.code}",
            "revision": self._snapshot.revision,
            "articles": self._articles_read,
        }


def credit(records: list[dict[str, Any]]) -> str:
    """Write the citation for a corpus, from its `Wikipedia.record` entries."""
    return "; ".join(
        f"Wikimedia Foundation, {each['data_set']} {each['subset']} at {each['revision'][:12]}"
        for each in records
    )


def _newest_snapshot(language: str) -> _Snapshot:
    from huggingface_hub import dataset_info

    from psynorm.models.hub_client import using_hub

    with using_hub(DATA_SET, "dataset"):
        info = dataset_info(DATA_SET, files_metadata=True, timeout=_ANSWER_SECONDS)
    by_date: dict[str, list[_File]] = {}
    for entry in sorted(info.siblings or (), key=lambda entry: entry.rfilename):
        if (parts := _FILE.fullmatch(entry.rfilename)) and parts["language"] == language:
            file = _File(entry.rfilename, entry.size or 0, entry.lfs.sha256 if entry.lfs else None)
            by_date.setdefault(parts["snapshot"], []).append(file)
    if not by_date:
        raise PsynormError(
            f"{DATA_SET} has no language {language}. Give the code in that Wikipedia's address, "
            "as in wikipedia:zh for zh.wikipedia.org."
        )
    return _Snapshot(max(by_date), info.sha or "main", by_date[max(by_date)])


def _is_intact(path: Path, file: _File) -> bool:
    return path.is_file() and file.sha256 in (None, content_hash([path]))


def _readable(size: int) -> str:
    return tqdm.format_sizeof(size, "B")
