"""What to count, and how to compare."""

from dataclasses import dataclass
from numbers import Integral, Real

from psynorm.core.errors import PsynormError, require_choice, require_range
from psynorm.tasks.describe.neighbours import METRICS

_RANGES = {
    "ngrams": (2, 6),
    "min_count": (1, 10**9),
    "neighbours": (1, 50),
    "clusters": (2, 200),
    "topics": (2, 200),
    "seed": (0, 2**32 - 1),
}
_OPTIONAL = ("min_count", "clusters", "topics")
_LARGE_SET = 10_000


@dataclass(frozen=True)
class DescribeOptions:
    tokens: str = "word"
    ngrams: int = 3
    min_count: int | None = None
    weighting: str = "tfidf"
    metric: str = "cosine"
    neighbours: int = 5
    duplicate_similarity: float = 0.8
    clusters: int | None = None
    topics: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        require_choice("--tokens", self.tokens, ("word", "char"))
        require_choice("--weighting", self.weighting, ("tfidf", "counts"))
        require_choice("--metric", self.metric, METRICS)
        for name, (low, high) in _RANGES.items():
            value = getattr(self, name)
            if value is None and name in _OPTIONAL:
                continue
            require_range(name, int(value) if isinstance(value, Integral) else value, low, high)
        if not (isinstance(self.duplicate_similarity, Real) and 0 < self.duplicate_similarity <= 1):
            raise PsynormError(
                f"--duplicate-similarity cannot be {self.duplicate_similarity!r}. "
                "Use a cosine above 0 and up to 1."
            )

    def least_ngram_count(self, n_sentences: int) -> int:
        """Nearly all the n-grams of a corpus occur once, and would fill millions of rows."""
        return self.min_count or (2 if n_sentences > _LARGE_SET else 1)
