"""An n-gram model from a folder, an ARPA file or a KenLM binary."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from psynorm.core.checksums import remembered_hash
from psynorm.core.errors import PsynormError, explaining_os_errors
from psynorm.core.provenance import Card
from psynorm.models.manifest import Manifest, read_manifest
from psynorm.models.ngram.backend import Backend
from psynorm.models.ngram.binary import BinaryBackend, is_binary
from psynorm.models.ngram.cache import open_trie
from psynorm.models.ngram.excerpt import ArpaBackend
from psynorm.models.ngram.tokens import Stream, Tokenizer
from psynorm.models.ngram.unseen import UnseenCharacters
from psynorm.models.ngram.vocabulary import BOS, EOS, LOG10_IMPOSSIBLE, NO_WORD, SPECIAL, UNK
from psynorm.models.protocol import (
    END_EXPECTED_ABOVE,
    Flag,
    Passage,
    Request,
    Splits,
    TokenScores,
    cuts_inside_tokens,
)
from psynorm.models.stops import closes_sentence
from psynorm.text.preparation import Preparation
from psynorm.text.segmenters import Segmenter, SegmenterSpec, load_segmenter

_MODEL_FILES = ("model.arpa", "model.arpa.xz", "model.arpa.gz", "model.arpa.bz2")
_COUNTS_FILES = ("counts.tsv", "counts.tsv.xz")


def load_ngram(
    source: Path,
    table_segmenter: Callable[[], Segmenter],
    open_segmenter: Callable[[SegmenterSpec], Segmenter] = load_segmenter,
) -> "NgramModel":
    """Load a model folder, an ARPA file or a KenLM binary.

    `table_segmenter` is called only for a word model whose manifest names no segmenter.
    `open_segmenter` loads the one that a manifest names.
    """
    fix = "Give --ngram a model folder, an ARPA file or a KenLM binary."
    with explaining_os_errors(f"Cannot read the n-gram model {source}", fix):
        path = _first_file(source, _MODEL_FILES) if source.is_dir() else source
        if path is None:
            raise PsynormError(
                f"The folder {source} has no model.arpa. "
                "Give --ngram a folder that train-ngram wrote, or the model's file itself."
            )
        manifest = read_manifest(path.parent)
        digest = remembered_hash(path)
        backend = BinaryBackend(path) if is_binary(path) else ArpaBackend(*open_trie(path, digest))
    segmenter = table_segmenter
    if manifest and manifest.kind == "causal":
        manifest = None
    if manifest and manifest.segmenter:
        segmenter = partial(open_segmenter, manifest.segmenter)
    return NgramModel(path, digest, backend, manifest, segmenter)


_KENLM = (
    "Heafield, K. (2011). KenLM: Faster and smaller language model queries. In *Proceedings of "
    "the Sixth Workshop on Statistical Machine Translation* (pp. 187–197). "
    "https://aclanthology.org/W11-2123"
)


class NgramModel:
    def __init__(
        self,
        path: Path,
        digest: str,
        backend: Backend,
        manifest: Manifest | None,
        segmenter: Callable[[], Segmenter],
    ) -> None:
        self.backend, self.manifest = backend, manifest
        vocabulary = backend.vocabulary
        self.by_character = manifest.tokens == "char" if manifest else vocabulary.characters_only
        has_counts = manifest is not None and not self.by_character
        self.counts_file = _first_file(path.parent, _COUNTS_FILES) if has_counts else None
        preparation = manifest.preparation if manifest else Preparation()
        if not preparation.split_sentences and self._was_trained_on_sentences():
            preparation = replace(preparation, split_sentences=True)
        self._unseen = UnseenCharacters(backend, converts_script=preparation.script is not None)
        self.tokenizer = Tokenizer(
            preparation,
            None if self.by_character else segmenter,
            takes_users_words=not (self.by_character or (manifest and manifest.segmenter)),
            pieces=partial(
                vocabulary.pieces,
                log10_unigram=backend.log10_unigram,
                is_common=self._unseen.is_common,
            ),
        )
        self.card = self._card(path, digest)
        self.notes = self._notes()

    def score(self, passages: Sequence[Passage], request: Request) -> TokenScores:
        stream = self.tokenizer.stream(passages)
        word, flags = stream.word, stream.flags
        listed = word != BOS if self._has(EOS) else (word != BOS) & (word != EOS)
        if not request.bos:
            openers = np.flatnonzero(np.diff(stream.passage, prepend=-1))
            word[openers] = NO_WORD
            flags[openers + 1] |= Flag.NO_START
        log10, entropy_after = self.backend.score(word)
        if (unseen := flags & Flag.UNSEEN_CHARACTER != 0).any():
            log10[unseen] = self._unseen.log10(log10[unseen])
        flags[self._where_end_expected(word)] |= Flag.END_EXPECTED
        flags[(log10 < LOG10_IMPOSSIBLE) & (word != EOS)] |= Flag.UNKNOWN
        no_start = flags & Flag.NO_START != 0
        surprisal = np.where(no_start | (log10 < LOG10_IMPOSSIBLE), np.nan, -log10 * math.log(10))
        at = np.flatnonzero(listed)
        return TokenScores(
            passage=stream.passage[at],
            start=stream.start[at],
            end=stream.end[at],
            surprisal=surprisal[at],
            entropy=np.where(no_start[at], np.nan, entropy_after[at - 1]),
            entropy_after=np.where(word[at] == EOS, np.nan, entropy_after[at]),
            flags=flags[at],
            end_token=SPECIAL[EOS] if self._has(EOS) else "",
            splits=self._splits(passages, stream, at, surprisal[at]),
        )

    def _splits(
        self, passages: Sequence[Passage], stream: Stream, at: np.ndarray, surprisal: np.ndarray
    ) -> Splits:
        """Share the surprisal of each token that spans two words between them, by the chain rule.

        `at` gives the place in the stream of each token that is reported.
        """
        if self.by_character or not at.size:
            return Splits()
        spans = stream.passage[at], stream.start[at], stream.end[at]
        token, offset = cuts_inside_tokens(passages, *spans)
        place = at[token]
        # An unknown token has no spelling to divide: its first part takes all of it.
        first_part = surprisal[token]
        if (known := (stream.word[place] != UNK) & ~np.isnan(first_part)).any():
            place, vocabulary = place[known], self.backend.vocabulary
            parts = zip(stream.word[place], offset[known] - stream.start[place], strict=True)
            ranges = [vocabulary.beginning_with(vocabulary.words[word][:n]) for word, n in parts]
            mass = self.backend.mass(stream.word, place, np.array(ranges))
            first_part[known] = np.minimum(-np.log(mass), first_part[known])
        return Splits(token, offset, first_part)

    def _where_end_expected(self, word: np.ndarray) -> np.ndarray:
        """Find the words that follow a stop although the model expected </s> there."""
        opens = (word == BOS) | (word == NO_WORD)
        spell = self.backend.vocabulary.words.__getitem__
        closes = closes_sentence(word.clip(min=UNK), np.flatnonzero(opens), spell)
        at = np.flatnonzero(np.roll(closes, 1) & ~opens & (word != EOS))
        if not at.size:
            return at
        end = self.backend.mass(word, at, np.tile([EOS, EOS + 1], (len(at), 1)))
        return at[end > END_EXPECTED_ABOVE]

    def _has(self, word: int) -> bool:
        return self.backend.log10_unigram(word) > LOG10_IMPOSSIBLE

    def _was_trained_on_sentences(self) -> bool:
        """Guess whether the corpus had one sentence a line: </s> is then likely after a stop."""
        stops = [word for word in map(self.backend.vocabulary.find, "。.") if word != UNK]
        if not stops:
            return True
        stop = max(stops, key=self.backend.log10_unigram)
        log10, _ = self.backend.score(np.array([NO_WORD, stop, EOS]))
        return bool(10 ** log10[-1] > 0.5)

    def _card(self, path: Path, digest: str) -> Card:
        manifest, backend = self.manifest, self.backend
        unit = "character" if self.by_character else "word"
        details = [f"order {backend.order}", f"{len(backend.vocabulary) - len(SPECIAL):,} {unit}s"]
        if manifest and (size := manifest.corpus.get("tokens")):
            details.append(f"trained on {size:,} tokens")
        if not self.by_character:
            own = manifest.segmenter if manifest else None
            details.append(f"cut by {own.name}" if own else "cut as the table's words are")
        if self.tokenizer.preparation.split_sentences:
            details.append("restarts at each sentence")
        details.append("queried with KenLM")
        card = Card(
            path.name,
            f"sha256:{digest[:12]}",
            unit=unit,
            details="; ".join(details),
            references=(_KENLM,),
        )
        if manifest is None:
            return card
        return replace(
            card, name=manifest.name, licence=manifest.licence, citation=manifest.citation
        )

    def _notes(self) -> list[str]:
        notes = []
        if isinstance(self.backend, BinaryBackend):
            notes.append(
                "A KenLM binary cannot list its n-grams, so it gives no entropy. "
                "Give the ARPA file that it was built from."
            )
        if not self._has(UNK):
            notes.append("It has no <unk>, so punctuation that it lacks has no surprisal either.")
        case = self.backend.vocabulary.only_case
        if case and not self.tokenizer.preparation.lower_case:
            notes.append(f"Its words are all in {case} case, so the text was read in {case} case.")
        return notes


def _first_file(folder: Path, names: Sequence[str]) -> Path | None:
    return next((folder / name for name in names if (folder / name).is_file()), None)
