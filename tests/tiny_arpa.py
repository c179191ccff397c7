"""Small back-off models, with the rule written as the textbook gives it."""

import math
from dataclasses import dataclass

from hypothesis import strategies as st

from psynorm.models.ngram import load_ngram
from psynorm.text.segmenters import SegmenterSpec, load_segmenter

WORDS = ("a", "ab", "abc", "b", "ba", "雨", "雨伞")


@dataclass
class Backoff:
    ngrams: dict  # words -> (log10 probability, log10 back-off)

    @property
    def order(self):
        return max(map(len, self.ngrams))

    def p(self, history, word):
        history = history[max(0, len(history) - self.order + 1) :]
        if (*history, word) in self.ngrams:
            return 10 ** self.ngrams[*history, word][0]
        return 10 ** self.ngrams.get(history, (0, 0))[1] * self.p(history[1:], word)

    def entropy(self, history):
        words = [ngram[0] for ngram in self.ngrams if len(ngram) == 1 and ngram != ("<s>",)]
        return -sum(p * math.log(p) for p in (self.p(history, word) for word in words))

    def arpa(self):
        levels = [[g for g in self.ngrams if len(g) == n] for n in range(1, self.order + 1)]
        lines = ["\\data\\", *(f"ngram {n}={len(level)}" for n, level in enumerate(levels, 1))]
        for n, level in enumerate(levels, 1):
            lines += ["", f"\\{n}-grams:"]
            for ngram in level:
                log10, backoff = self.ngrams[ngram]
                lines.append(f"{log10}\t{' '.join(ngram)}" + f"\t{backoff}" * (n < self.order))
        return "\n".join([*lines, "", "\\end\\", ""])


@st.composite
def models(draw):
    values = st.tuples(st.integers(-300, -50), st.integers(-100, 5)).map(
        lambda pair: (pair[0] / 100, pair[1] / 100)
    )
    ngrams = {(word,): draw(values) for word in ("<s>", "</s>", "<unk>", *WORDS)}
    for opens, words in draw(
        st.lists(
            st.tuples(st.booleans(), st.lists(st.sampled_from(WORDS), max_size=5)), max_size=12
        )
    ):
        ngram = ("<s>",) * opens + tuple(words)
        for n in range(2, len(ngram) + 1):  # every context is listed, but not every suffix
            ngrams[ngram[:n]] = draw(values)
    return Backoff(ngrams)


def load(folder, text, segmenter="whitespace"):
    (folder / "tiny.arpa").write_text(text, "utf-8")
    return open_model(folder / "tiny.arpa", segmenter)


def open_model(path, segmenter="whitespace"):
    return load_ngram(path, lambda: load_segmenter(SegmenterSpec(segmenter)))
