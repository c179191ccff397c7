"""The parser of --differ and of SyntaxGym's predictions, against Python's own arithmetic."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from psynorm.core.errors import PsynormError
from psynorm.design.build import find_design
from psynorm.design.claims import read_claims
from psynorm.design.measures import Measures
from psynorm.design.structure import DesignColumns
from tests.design.designs import crossed

# Names that hold the formula's own signs, each with a value.
VALUES = {"a": 3, "no-comma": 7, "x/y": 19, "RC (long)": 43, "+wh": 101, "高 频": 211}
TABLE = crossed(3, cond=list(VALUES))
DESIGN = find_design(TABLE, DesignColumns(("item",), ("cond",)))


def read(formula):
    return read_claims([f"x:{formula}"], [], DESIGN, Measures(TABLE, ["item", "cond"])).differ[0]


def longer(sums):
    """Each sum is a text and its value."""
    space = st.sampled_from(["", " "])
    return st.one_of(
        st.builds(lambda a, b, s: (f"{a[0]}{s}+{s}{b[0]}", a[1] + b[1]), sums, sums, space),
        st.builds(
            lambda a, b, minus: (f"{a[0]}{minus}({b[0]})", a[1] - b[1]),
            sums,
            sums,
            st.sampled_from(["-", " - ", "−", "－"]),
        ),
        sums.map(lambda a: (f"（{a[0]}）/4", a[1] / 4)),
        sums.map(lambda a: (f"2.5 * [ {a[0]} ]", 2.5 * a[1])),
        sums.map(lambda a: (f"-({a[0]})", -a[1])),
    )


SUMS = st.recursive(st.sampled_from([*VALUES.items(), ("0.5", 0.5)]), longer, max_leaves=5)


@given(SUMS, st.sampled_from("<>"), SUMS)
def test_the_weights_give_the_value_of_the_formula(left, sign, right):
    try:
        claim = read(f"{left[0]}{sign}{right[0]}")
    except PsynormError as error:
        assert "cancel out" in str(error) or "share a condition" in str(error)
        return
    margin = claim.constant + sum(w * VALUES[name] for (_, name), w in claim.weights.items())
    assert margin == pytest.approx((left[1] - right[1]) * (1 if sign == ">" else -1))
    # What is printed can be typed again.
    assert read(f"{claim.higher.name}>{claim.lower.name}").weights == pytest.approx(claim.weights)


@given(st.lists(st.sampled_from([*VALUES, *"()[]+-*/<>=&|. 02{}²\n"]), max_size=12).map("".join))
def test_any_text_gives_a_claim_or_one_clear_error(text):
    try:
        assert any(read(text).weights.values())
    except PsynormError as error:
        assert str(error).startswith("--differ")


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("(a-x/y>0", r"a \( is not closed"),
        ("a>x/y>+wh", "was not expected"),
        ("a>x/y & a>+wh", "its own --differ"),
        ("a/2>x/y", "no condition 'a/2'"),
        ("(a-b)>0", "no condition 'b'"),
        ("(a)/0>x/y", "cannot be followed by /0"),
        ("a-a>0", "cancel out"),
        ("(" * 500 + "a>x/y", "over 20 brackets"),
    ],
)
def test_refusals(formula, message):
    with pytest.raises(PsynormError, match=message):
        read(formula)
