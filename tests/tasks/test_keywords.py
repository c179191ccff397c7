"""A keyword is obeyed or refused, and never ignored."""

import pandas as pd
import pytest

import psynorm


@pytest.fixture(scope="module")
def result():
    rows = [(n, c, f"他买了{n}个{noun}。") for n in range(4) for c, noun in ("a梨", "b包")]
    table = pd.DataFrame(rows, columns=["item", "cond", "sentence"])
    return psynorm.score(table, preset="starter", lm="none", item="item", by="cond")


@pytest.mark.parametrize(
    ("function", "arguments", "options", "message"),
    [
        ("lists", (), {"sed": 5}, "no option sed"),
        ("compare", (), {"diff": "n_chars:a>b"}, "no option diff"),
        ("match", (2,), {"equals": "n_chars"}, "no option equals"),
        ("report", (), {"measure": "n_chars"}, "no option measure"),
        ("compare", (), {"header": 2}, "header is for reading a file"),
        ("lists", (), {"sheet": "other"}, "sheet is for reading a file"),
        ("plot", ("regions",), {"measures": "n_chars"}, "regions plot does not use measures"),
        ("plot", ("distributions",), {"model": "ngram"}, "does not use model"),
        ("plot", ("words",), {"bound": 0.3}, "does not use bound"),
    ],
)
def test_a_keyword_that_would_do_nothing_is_refused(result, function, arguments, options, message):
    with pytest.raises(psynorm.PsynormError, match=message):
        getattr(psynorm, function)(result, *arguments, **options)
