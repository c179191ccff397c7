"""HanLP's segmenter and parser, answering from the score store where they can."""

from collections.abc import Sequence
from dataclasses import astuple
from functools import cache, partial
from pathlib import Path
from typing import Any

from psynorm.core.stored import Stored, files_in
from psynorm.text import hanlp_hub
from psynorm.text.parsing import Arc, Parser, load_parser
from psynorm.text.segmenters import ParserSpec, Segmenter, SegmenterSpec, load_segmenter
from psynorm.text.spans import Span


@cache
def stored_segmenter(spec: SegmenterSpec, device: str) -> Segmenter:
    load = partial(load_segmenter, spec, device)
    files = partial(_files_of, spec.hanlp_tok, spec.hanlp_pos)
    return StoredSegmenter(load, files, [astuple(spec), device])


@cache
def stored_parser(spec: ParserSpec, device: str) -> Parser:
    load = partial(load_parser, spec, device)
    return StoredParser(load, partial(_files_of, spec.model), [spec.model, device])  # type: ignore[return-value]


class StoredSegmenter(Stored, Segmenter):  # type: ignore[override]  # `card` is a property here
    attributes = ("function_tags",)

    @property
    def function_tags(self) -> str:  # type: ignore[override]
        return self._facts["function_tags"]

    def cut(self, texts: Sequence[str]) -> list[list[Span]]:
        return self._cut("cut", texts)

    def cut_for_ngrams(self, texts: Sequence[str]) -> list[list[Span]]:
        return self._cut("cut_for_ngrams", texts)

    def tag(self, texts: Sequence[str], words: Sequence[Sequence[Span]]) -> list[list[str | None]]:
        return _analysed(self, "tag", texts, words)

    def _cut(self, method: str, texts: Sequence[str]) -> list[list[Span]]:
        cuts = self.each(method, texts, lambda model, missing: getattr(model, method)(missing))
        return [[(start, end) for start, end in spans] for spans in cuts]


class StoredParser(Stored):
    def parse(
        self, texts: Sequence[str], words: Sequence[Sequence[Span]]
    ) -> list[list[Arc | None]]:
        trees = _analysed(self, "parse", texts, words)
        return [[arc and Arc(*arc) for arc in tree] for tree in trees]

    def lemmas(self, texts: Sequence[str], words: Sequence[Sequence[Span]]) -> None:
        return None


def _analysed(
    stored: Stored, method: str, texts: Sequence[str], words: Sequence[Sequence[Span]]
) -> list[Any]:
    def compute(model: Any, missing: list) -> list:
        return getattr(model, method)(*zip(*missing, strict=True))

    return stored.each(method, list(zip(texts, words, strict=True)), compute)


def _files_of(*names: str) -> list[Path]:
    """List the files behind the models. The list is empty if some of them cannot be known."""
    paths = list(map(hanlp_hub.paths_behind, names))
    if not all(paths):
        return []
    return [
        file
        for each in paths
        for path in each
        for file in (files_in(path) if path.is_dir() else [path])
    ]
