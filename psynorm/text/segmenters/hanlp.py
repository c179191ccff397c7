"""HanLP's neural tokenizer and tagger."""

from collections.abc import Sequence
from functools import cached_property
from importlib.metadata import version
from typing import Any

from psynorm.core.devices import choose_device, full_precision
from psynorm.core.files import content_hash
from psynorm.core.progress import progress_bar
from psynorm.core.provenance import Card
from psynorm.text import hanlp_hub
from psynorm.text.hanlp_loading import load_component
from psynorm.text.script import is_punctuation
from psynorm.text.segmenters import HANZI_WORDS, Segmenter, SegmenterSpec, tag_sets
from psynorm.text.spans import Span, cover, slices

_BATCH = 64

_REFERENCE = (
    "He, H., & Choi, J. D. (2021). The stem cell hypothesis: Dilemma behind multi-task learning "
    "with transformer encoders. In *Proceedings of the 2021 Conference on Empirical Methods in "
    "Natural Language Processing* (pp. 5555–5577). https://aclanthology.org/2021.emnlp-main.451"
)


class HanLPModel:
    """One of HanLP's models, loaded. Its `role` is tokenizer, tagger or parser."""

    def __init__(self, name: str, role: str, device: str) -> None:
        # Fetching comes before torch is imported, so that a dead host is reported at once.
        self._folder = hanlp_hub.fetch(name)
        chosen = choose_device(device)
        # HanLP has turned off its own use of Apple GPUs, as unreliable.
        self.component = load_component(name, "cpu" if chosen.type == "mps" else str(chosen), role)

    def card(self, name: str, tag_set: str = "") -> Card:
        return Card(
            name,
            f"HanLP {version('hanlp')}, sha256 {content_hash([self._folder / 'model.pt'])[:12]}",
            "CC BY-NC-SA 4.0 (HanLP's own models)",
            unit=tag_set,
            references=(_REFERENCE,),
        )

    def run(self, inputs: Sequence[Any], **options: Any) -> list[list[Any]]:
        """Run the model on batches of similar length. An empty input gets an empty result."""
        results: list[list[Any]] = [[] for _ in inputs]
        order = sorted((i for i, each in enumerate(inputs) if each), key=lambda i: len(inputs[i]))
        with full_precision(), progress_bar("HanLP", len(order), "sentences") as bar:
            for start in range(0, len(order), _BATCH):
                batch = order[start : start + _BATCH]
                outputs = self.component([inputs[i] for i in batch], batch_size=_BATCH, **options)
                for i, output in zip(batch, outputs, strict=True):
                    results[i] = output
                bar.update(len(batch))
        return results


class HanLPSegmenter(Segmenter):
    function_tags = f"{tag_sets.CHINESE_TREEBANK}|{tag_sets.ICTCLAS}"  # --hanlp-pos gives either
    dictionary_words = HANZI_WORDS

    def __init__(self, spec: SegmenterSpec, device: str) -> None:
        self._spec, self._device = spec, device
        self._tokenizer = HanLPModel(spec.hanlp_tok, "tokenizer", device)
        self._tokenizer.component.config.output_spans = True
        if spec.user_words:
            self._tokenizer.component.dict_force = set(spec.user_words)
        self.card = self._tokenizer.card(
            f"HanLP {spec.hanlp_tok} and {spec.hanlp_pos}",
            "Chinese Treebank tags" if "CTB" in spec.hanlp_pos else f"{spec.hanlp_pos} tags",
        )

    @cached_property
    def _tagger(self) -> HanLPModel:
        """Load the tagger at its first use, because preparing a corpus needs no tags."""
        return HanLPModel(self._spec.hanlp_pos, "tagger", self._device)

    def cut(self, texts: Sequence[str]) -> list[list[Span]]:
        # HanLP fails on a leading space, and on a text in which it finds no token.
        inputs = ["" if is_punctuation(text) else text.lstrip() for text in texts]
        words = []
        for text, found in zip(texts, self._tokenizer.run(inputs), strict=True):
            shift = len(text) - len(text.lstrip())
            spans = [(shift + start, shift + end) for _, start, end in found]
            words.append(cover(text, spans or [(i, i + 1) for i in range(len(text))]))
        return words

    def tag(self, texts: Sequence[str], words: Sequence[Sequence[Span]]) -> list[list[str | None]]:
        return self._tagger.run(list(map(slices, texts, words)))
