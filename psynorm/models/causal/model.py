"""Surprisal, entropy and hidden states from any left-to-right transformers model."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import AutoConfig

from psynorm.core.devices import choose_device
from psynorm.core.errors import PsynormError
from psynorm.core.ragged import reduce_ranges, starts_of
from psynorm.models import hub
from psynorm.models.causal import prefix_tree
from psynorm.models.causal.engine import RULED_OUT, Engine, can_share_prefixes
from psynorm.models.causal.gpt2 import load_gpt2
from psynorm.models.causal.readout import NextTokenFigures, read
from psynorm.models.causal.special_tokens import start_and_end_ids
from psynorm.models.manifest import read_manifest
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
from psynorm.models.subwords import Encoded, Subwords, with_opening


class CausalModel:
    def __init__(
        self, source: str, folder: Path, device: str, dtype: str, trust_remote_code: bool
    ) -> None:
        with hub.loading(source):
            config = AutoConfig.from_pretrained(folder, trust_remote_code=trust_remote_code)
            if not hub.is_causal(config):
                raise PsynormError(
                    f"{source} is not a left-to-right model, so it has no surprisal. "
                    "For a masked model's pseudo-surprisal, use --masked-lm."
                )
            self.subwords = Subwords.load(folder, config, trust_remote_code)
            self.start_id, self.end_id = start_and_end_ids(self.subwords.tokenizer, config)
            shares = can_share_prefixes(config)
            network = _load_network(
                folder, config, getattr(torch, dtype), trust_remote_code, shares
            )
            network.to(choose_device(device))
        self.engine = Engine(network, shares)
        config = config.get_text_config()
        self.n_layers: int = config.num_hidden_layers
        self.window = hub.positions(config)
        manifest = read_manifest(folder)
        self._goes_on_after_stops = bool(
            manifest and manifest.trained_on_single_lines and self.end_id is not None
        )
        self.card = hub.model_card(source, folder, self.subwords.unit, self._details(dtype))

    def score(self, passages: Sequence[Passage], request: Request) -> TokenScores:
        encoded = self.subwords.encode([passage.text for passage in passages])
        opening = [self._start_token()] if request.bos else []
        ids, lengths, place = with_opening(encoded, opening)
        last = np.cumsum(lengths)[lengths > 0] - 1
        following = np.roll(ids, -1)
        following[last] = self.end_id or 0
        cannot_end = self._cannot_end(ids, lengths)
        cannot_end[last] = False  # here the text does end
        cut_token, cut_offset = cuts_inside_tokens(
            passages, encoded.passage, encoded.start, encoded.end
        )
        marks_spaces = self.subwords.marks_spaces and request.spaced
        reading = read(
            self.engine,
            ids,
            lengths,
            following,
            window=self.window,
            opening=len(opening),
            request=request,
            end_id=self.end_id,
            cannot_end=cannot_end,
            wanted=_past_contexts(passages, encoded, place, len(ids), last),
            boundary_ids=self._boundary_ids() if marks_spaces else None,
            subsets=[
                (place[token] - 1, self.subwords.sharing_head(encoded.ids[token], tail))
                for token, tail in zip(cut_token, encoded.end[cut_token] - cut_offset, strict=True)
            ],
        )
        if marks_spaces:
            # The boundary correction moves the cost of "a new word starts" to the word before. If
            # the next token has no leading space, as after an opening quote, there is no such cost.
            paid = np.isin(following, self.subwords.word_starters)
            paid[last] = True
            reading.boundary[~paid] = 0
        scores = _by_token(encoded, reading, place, request.bos, marks_spaces)
        scores.splits = _splits(encoded, reading, place, cut_token, cut_offset)
        if self.end_id is None:
            return scores
        return scores.with_end_tokens(
            self.subwords.tokenizer.convert_ids_to_tokens(self.end_id),
            np.flatnonzero(lengths),
            np.array([len(passage.text) for passage in passages])[lengths > 0],
            reading.surprisal[last],
            reading.entropy[last],
        )

    def next_probabilities(self, sequences: Sequence[Sequence[int]]) -> np.ndarray:
        """Return a row of next-token probabilities for each sequence, assuming its text goes on."""
        log_probs = self.engine.next_log_probs(sequences)
        lengths = np.array([len(each) for each in sequences])
        cannot_end = self._cannot_end(np.concatenate(sequences), lengths)[np.cumsum(lengths) - 1]
        for row in np.flatnonzero(cannot_end).tolist():
            log_probs[row, self.end_id] = RULED_OUT
            log_probs[row] = log_probs[row].log_softmax(-1)
        return log_probs.exp_().numpy()

    def _cannot_end(self, ids: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        """Mark the tokens after which the end token is ruled out, where the text goes on.

        A model trained on single lines gives the end token nearly all of its probability after a
        stop. That reflects how its corpus was cut, not how hard the next word is.
        """
        if not self._goes_on_after_stops:
            return np.zeros(len(ids), bool)
        spellings = self.subwords.spellings
        return closes_sentence(
            ids, starts_of(lengths)[lengths > 0], lambda i: spellings[i].decode(errors="replace")
        )

    def _details(self, dtype: str) -> str:
        details = [f"{dtype} on {self.engine.device.type}", f"window of {self.window} tokens"]
        if self.start_id is not None:
            name = self.subwords.tokenizer.convert_ids_to_tokens(self.start_id)
            details.append(f"its start token is {name}")
        if self._goes_on_after_stops:
            details.append("its end token is ruled out after a stop where the text goes on")
        return "; ".join(details)

    def _start_token(self) -> int:
        if self.start_id is None:
            raise PsynormError(
                f"{self.card.name} has no start token that can open a plain text. Add --no-bos."
            )
        return self.start_id

    def _boundary_ids(self) -> np.ndarray:
        ending = np.array([] if self.end_id is None else [self.end_id], np.int64)
        return np.append(self.subwords.word_starters, ending)


def _load_network(
    folder: Path, config: Any, dtype: torch.dtype, trust_remote_code: bool, shares_prefixes: bool
) -> Any:
    if shares_prefixes and (network := load_gpt2(folder, config, dtype)):
        return network
    from transformers import AttentionInterface, AutoModelForCausalLM  # slow to import

    AttentionInterface.register(prefix_tree.ATTENTION_NAME, prefix_tree.attend)
    return hub.load_weights(
        AutoModelForCausalLM,
        folder,
        dtype=dtype,
        trust_remote_code=trust_remote_code,
        attn_implementation=prefix_tree.ATTENTION_NAME if shares_prefixes else None,
    )


def _past_contexts(
    passages: Sequence[Passage], encoded: Encoded, place: np.ndarray, count: int, last: np.ndarray
) -> np.ndarray:
    """Mark the positions whose next-token distribution is reported: none inside a context."""
    passage, _, end = encoded.group_spans()
    first, stop = encoded.groups
    context = np.array([each.context_length for each in passages], np.int64)
    reported = place[np.repeat(end > context[passage], stop - first)]
    wanted = np.zeros(count, bool)
    wanted[np.concatenate([reported - 1, reported, last])] = True
    return wanted


def _by_token(
    encoded: Encoded, reading: NextTokenFigures, place: np.ndarray, bos: bool, marks_spaces: bool
) -> TokenScores:
    """Give each token the figures predicted at the token before it, merging byte tokens."""
    opens_passage = np.diff(encoded.passage, prepend=-1) > 0
    unread = opens_passage & (not bos)
    flags = encoded.flags | np.where(reading.windowed[place - 1] & ~unread, Flag.WINDOWED, 0)
    flags |= np.where(unread, Flag.NO_START, 0)
    end_expected = (reading.end_probability[place - 1] > END_EXPECTED_ABOVE) & ~unread
    flags |= np.where(end_expected, Flag.END_EXPECTED, 0)
    surprisal = np.where(unread, np.nan, reading.surprisal[place - 1])
    entropy = np.where(unread, np.nan, reading.entropy[place - 1])
    first, stop = encoded.groups
    scores = TokenScores(
        *encoded.group_spans(),
        surprisal=reduce_ranges(np.add, surprisal, first, stop, np.nan),
        entropy=entropy[first],
        entropy_after=reading.entropy[place[stop - 1]],
        flags=encoded.group_flags(flags),
    )
    if marks_spaces:
        scores.boundary = np.where(opens_passage, 0, reading.boundary[place - 1])[first]
        scores.boundary_after = reading.boundary[place[stop - 1]]
    if reading.vectors is not None:
        scores.vectors = encoded.group_means(reading.vectors[place])
    return scores


def _splits(
    encoded: Encoded,
    reading: NextTokenFigures,
    place: np.ndarray,
    token: np.ndarray,
    offset: np.ndarray,
) -> Splits:
    """Find the surprisal of the text up to each cut: the group's earlier tokens, then a part."""
    first, _ = encoded.groups
    group = np.searchsorted(first, token, side="right") - 1
    earlier = reduce_ranges(np.add, reading.surprisal[place - 1], first[group], token, 0)
    return Splits(group, offset, earlier + reading.subset_surprisal)
