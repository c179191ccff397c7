from math import inf, isfinite, nan

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from psynorm.text.numbers import read_number, read_numbers


def column(cells, counts=(), **others):
    """Read cells that are separated by |, as rows 2, 3 and so on."""
    cells = cells.split("|") if isinstance(cells, str) else cells
    table = pd.DataFrame({"v": cells, **others}, index=range(2, 2 + len(cells)))
    return read_numbers(table, counts).get("v")


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("0.85|0.9|70%|0.95", [0.85, 0.9, 0.7, 0.95]),
        ("85%|7,5 %|０％|1", [0.85, 0.075, 0, 1]),
        ("４．５| 3 |−1|–2|'-3|+.5|1e-3|5.", [4.5, 3, -1, -2, -3, 0.5, 0.001, 5]),
        ("4.125|3.250", [4.125, 3.25]),
        ("4,5|4,250|3", [4.5, 4.25, 3]),
        ("1,234.5|4,250|2.5", [1234.5, 4250, 2.5]),
        ("1.234.567|4.250", [1234567, 4250]),
        ("1 234|12\u202f345,5|1'000", [1234, 12345.5, 1000]),
        ("1|NA|n/a|-|#DIV/0!||?", [1, nan, nan, nan, nan, nan, nan]),
        ([0.5, "70%", None], [0.5, 0.7, nan]),
    ],
)
def test_clear_cells_are_read(cells, expected):
    values, doubts = column(cells)
    assert values.tolist() == pytest.approx(expected, nan_ok=True)
    assert not doubts


@pytest.mark.parametrize(
    "cell",
    [
        *("4,250", "4 5", "4.5¹", "4²", "½", "①", "inf", "-Infinity", "1e999", "1_000"),
        *("4-5", "<5", "4.5*", "4..5", "4'5", "4%5", "%", "70%", "5 ms", "2024-05-04", "TRUE"),
    ],
)
@pytest.mark.parametrize("others", ["4.125|3.875|2.625", "4.5|3|2.25"])
def test_a_doubtful_cell_is_named_and_has_no_value(cell, others):
    values, [doubt] = column(f"{others}|{cell}")
    assert doubt.row == 5
    assert cell in doubt.problem
    assert values.isna().tolist() == [False, False, False, True]


@pytest.mark.parametrize(
    ("cells", "rows"),
    [
        ("4.125|3.875|4,5", [2, 3]),
        ("4.5|3.25|4,5", [4]),
        ("85%|90%|70", [4]),
        ("5,400|3,125", [2, 3]),
        ([0.5, inf, 0.25], [3]),
        ("1|x|2|x|3", [3, 5]),
    ],
)
def test_the_cells_that_do_not_fit_are_the_ones_doubted(cells, rows):
    assert [doubt.row for doubt in column(cells).doubts] == rows


def test_other_columns_settle_a_comma_only_where_the_result_is_plausible():
    points, commas = [0.5, 0.25], ["0,5", "0,25"]
    assert column("523|1,234", cloze=points).values.tolist() == [523, 1234]
    assert column("523|1.234", cloze=commas).values.tolist() == [523, 1234]
    assert column("4|4,250", cloze=commas).values.tolist() == [4, 4.25]
    assert column("4|4,250", counts=["v"]).values.tolist() == [4, 4250]
    assert column("4|4,250", cloze=points).doubts[0].fix == "Write it as 4.25 or 4250."
    assert column("4.125|3.875", regions=["1,2", "2,3"]).doubts
    assert column("523|1,234", cloze=points, rating=commas).doubts


@pytest.mark.parametrize("cells", ["a|b|3", "3 men left.|He ran.", "NA|", [True, False]])
def test_other_columns_are_not_numbers(cells):
    assert column(cells) is None


def test_a_lone_cell():
    cells = ["3", " ３", "3.0", "3,0", "1.125", "4,250", "4 5", "nan", "inf", "1_0", ""]
    assert list(map(read_number, cells)) == [3, 3, 3, 3, 1.125, *[None] * 6]


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_what_python_writes_is_read_back(number):
    assert read_number(repr(number)) == number


@given(st.lists(st.text("0123456789.,% -e'¹", max_size=7), min_size=1, max_size=6))
def test_a_cell_with_a_digit_gets_a_finite_value_or_a_doubt(cells):
    if found := column(cells):
        doubted = {doubt.row for doubt in found.doubts}
        for cell, (row, value) in zip(cells, found.values.items(), strict=True):
            if any(map(str.isdigit, cell)):
                assert isfinite(value) != (row in doubted)
