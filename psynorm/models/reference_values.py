"""Published values that the presets' models must reproduce, and those of the bundled models."""

from collections.abc import Mapping
from typing import Any, NamedTuple


class Reference(NamedTuple):
    """Scoring `text` must give these `values` in the last rows of `column` of `table`."""

    preset: str
    source: str
    text: str
    options: Mapping[str, Any]
    table: str
    column: str
    values: tuple[object, ...]  # None where the source gives no value
    tolerance: float = 0.0


_NATS, _LOG10 = {"unit": "nats"}, {"unit": "log10"}
_NO_START = {"unit": "nats", "no_bos": True}
_BUTTERFLIES, _NOTEBOOK = "蝴蝶飞舞。绵羊吃草。", "a public teaching notebook"
_LOCKED_DOOR = "这个门被锁了，锁很难被打开。"

# fmt: off
REFERENCES = (
    Reference("english", "minicons", "The sketch of those trucks hasn't", _NO_START, "tokens",
              "surprisal_nats",
              (10.879679, 2.510551, 6.663193, 8.962379, 8.681725, 0.000534, None), 1e-3),
    Reference("english", "pangoling", "The apple doesn't fall far from the tree.", _NO_START,
              "words", "gpt2_surprisal_nats", (0.2808024, 1.300929), 1e-3),
    Reference("english", "psycholing-metrics", "Many of us know we", _NATS, "words",
              "gpt2_surprisal_nats", (7.2296, 1.76724, 1.56595, 3.44459, 5.35026), 1e-3),
    Reference("chinese", _NOTEBOOK, _BUTTERFLIES, _LOG10, "tokens", "surprisal_log10",
              (4.849289, 0.000136, 1.875800, 1.300787, 2.868855, 4.865470, 1.158960, 4.274023,
               1.705820, 0.705418, 0.693460), 1e-3),
    Reference("chinese", _NOTEBOOK, _BUTTERFLIES, _LOG10, "tokens", "entropy_log10",
              (2.713767, 0.002098, 2.705557, 1.613879, 2.513074, 2.337616, 0.846695, 2.755202,
               2.481321, 1.960336, 2.735355), 1e-3),
    Reference("chinese", "pangoling", "那個/昨晚/揍了服務生/一頓/的/顧客/聽說過/老闆/並且/記得",
              {"marks": "/"}, "regions", "gpt2_surprisal_bits",
              (21.8, 19.8, 36.5, 4.94, 2.38, 11.0, 17.6, 8.84, 12.8, 8.51), 0.06),
    Reference("chinese", "HanLP", _LOCKED_DOOR, {}, "sentences", "words",
              ("这个 门 被 锁 了 ， 锁 很难 被 打开 。",)),
    Reference("chinese", "HanLP", _LOCKED_DOOR, {}, "sentences", "pos",
              ("DT NN SB VV SP PU VV AD SB VV PU",)),
    Reference("starter", "its model card", "小明喜欢吃西瓜", {}, "words",
              "starter_gpt2_surprisal_bits", (7.85,), 0.01),
    Reference("starter", "its model card", "小明喜欢吃桌子", {}, "words",
              "starter_gpt2_surprisal_bits", (16.28,), 0.01),
    Reference("starter", "its model card", "的/西瓜/桌子", {"marks": "/"}, "words",
              "wiki_zipf", (7.71, 3.39, 3.30), 0.01),
)
# fmt: on
