"""SyntaxGym test suites: a row for each condition of each item, and a column for each region."""

from typing import Any

from psynorm.core.errors import PsynormError
from psynorm.sheets import limits
from psynorm.sheets.grid import as_valid_text
from psynorm.sheets.reading.formats.converted import Converted, as_grid
from psynorm.sheets.reading.names import unused_name

_RELATIONS = {"lessthan": "<", "greaterthan": ">", "equals": "="}


def matches(values: list[Any]) -> bool:
    items = values[0].get("items") if values and isinstance(values[0], dict) else None
    first = items[0] if isinstance(items, list) and items else None
    return isinstance(first, dict) and "conditions" in first


def read(values: list[Any], name: str) -> Converted:
    """Regions keep their order, so a prediction's region 6 is the sixth region column."""
    if len(values) > 1:
        raise PsynormError(f"{name} holds several SyntaxGym suites. Give each a file of its own.")
    suite, part = values[0], "its list of items"
    try:
        sentences = []
        for order, item in enumerate(suite["items"], 1):
            part = f"entry {order} of its items"
            number = _whole(item.get("item_number", order))
            sentences += [(number, *_condition(condition)) for condition in item["conditions"]]
        part = "its predictions or metadata"
        claims = _predictions(suite)
        count = max((number for *_, regions in sentences for number in regions), default=0)
        limits.require_within(limits.REGIONS, count, name, "regions", "Number them from 1.")
        names = _region_names(suite.get("region_meta") or {}, count, ["item", "condition", *claims])
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        cause = f"lacks {error}" if isinstance(error, KeyError) else f"is malformed ({error})"
        raise PsynormError(
            f"{name} is a SyntaxGym suite, but {part} {cause}. Mend it there."
        ) from error
    rows = [
        {"item": number, "condition": condition, **claims}
        | {names[at - 1]: content for at, content in regions.items()}
        for number, condition, regions in sentences
    ]
    grid = as_grid(["item", "condition", *names, *claims], rows, name)
    return Converted("a SyntaxGym suite", grid, {"regions": names})


def _condition(condition: dict[str, Any]) -> tuple[str, dict[int, str]]:
    """Return a condition's name, and the text of each of its regions by number."""
    regions: dict[int, str] = {}
    for region in condition["regions"]:
        number, content = int(_whole(region["region_number"])), region["content"]
        if number < 1 or number in regions:
            raise ValueError(f"region number {number} is repeated, or below 1")
        if isinstance(content, list | dict):
            raise TypeError(f"region {number} is not text")
        regions[number] = as_valid_text(content).strip()
    return as_valid_text(condition["condition_name"]), regions


def _whole(number: Any) -> str:
    """Suites made with pandas may write 3 as 3.0."""
    return as_valid_text(number).removesuffix(".0")


def _region_names(named: dict[str, Any], count: int, taken: list[str]) -> list[str]:
    names: list[str] = []
    for number in range(1, count + 1):
        name = " ".join(as_valid_text(named.get(str(number))).split()) or f"region_{number}"
        names.append(unused_name(name, [*taken, *names]))
    return names


def _predictions(suite: dict[str, Any]) -> dict[str, str]:
    """Make cells that repeat the suite's predictions on every row, so that outputs keep them."""
    cells = {
        "prediction" if order == 1 else f"prediction_{order}": as_valid_text(_formula(prediction))
        for order, prediction in enumerate(suite.get("predictions") or (), 1)
    }
    metric = (suite.get("meta") or {}).get("metric") or "sum"  # of a region's surprisals
    listed = ", ".join(metric) if isinstance(metric, list) else as_valid_text(metric)
    return cells | ({"prediction_metric": listed} if cells and listed != "sum" else {})


def _formula(prediction: str | dict[str, Any]) -> str:
    if isinstance(prediction, str):
        return prediction
    if "formula" in prediction:
        return prediction["formula"]
    # Early suites compare one region in two conditions.
    region, relation = prediction["region_number"], _RELATIONS[prediction["relation"]]
    left, right = (f"({region};%{prediction[side]}%)" for side in ("l_operand", "r_operand"))
    return f"{left} {relation} {right}"
