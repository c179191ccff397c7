"""Read the predictions of a SyntaxGym suite, which its sheet keeps in columns."""

import re
from typing import NamedTuple

from psynorm.core.columns import Column
from psynorm.core.errors import PsynormError
from psynorm.core.tables import Tables
from psynorm.design.condition_names import ConditionNames
from psynorm.design.contrasts import Manipulation, Side, Term
from psynorm.design.formula import Formula, Relation, Sum, parse_formula, relations_in
from psynorm.design.measures import Measures
from psynorm.design.regions import Regions
from psynorm.design.structure import Design, as_text

_COLUMN = re.compile(r"prediction(_\d+)?")
# (6;%plaus%) is region 6 in the condition plaus, and (*;%plaus%) is its whole sentence.
_REGION = re.compile(r"\(\s*([0-9]{1,6}|\*)\s*;\s*%([^%]+)%\s*\)")


class Prediction(NamedTuple):
    """One formula of a suite, about one model's surprisal."""

    name: str  # the column that holds it
    measure: str  # the model's surprisal
    experiment: str
    formula: Formula
    contrasts: dict[Relation, Manipulation]  # each comparison in the formula

    def __str__(self) -> str:
        where = f" in {self.experiment}" if self.experiment else ""
        return f"{self.measure}: {self.name}{where}"

    @property
    def required_differences(self) -> list[Manipulation]:
        """The comparisons with > or < that must hold: those that no | offers a way round."""

        def required(formula: Formula) -> list[Relation]:
            if isinstance(formula, Relation):
                return [formula] * (formula.sign != "=")
            return required(formula.left) + required(formula.right) if formula.joiner == "&" else []

        return [self.contrasts[relation] for relation in required(self.formula)]


def read_predictions(
    tables: Tables, design: Design, measures: Measures, regions: Regions
) -> tuple[list[Prediction], list[str]]:
    """Return each prediction for each model, and a note on any that cannot be checked."""
    predictions, notes = [], []
    for experiment, its in design.experiments.items():
        for column in filter(_COLUMN.fullmatch, tables.user_columns):
            texts = set(as_text(tables.sentences.loc[its.experimental.index, column])) - {""}
            if not any(map(_REGION.search, texts)):
                continue  # the user's own column of that name
            try:
                _require_one_sum(texts, tables, its, measures)
                reader = _PredictionReader(tables, its, measures, regions)
                formula = parse_formula(texts.pop(), _REGION)
                predictions += [
                    reader.prediction(column, formula, model, experiment)
                    for model in measures.models.values()
                ]
            except PsynormError as error:
                notes.append(f"Not checked: {column}, since {str(error).rstrip('.')}.")
    return predictions, notes


def _require_one_sum(texts: set[str], tables: Tables, design: Design, measures: Measures) -> None:
    if len(texts) > 1:
        raise PsynormError("its rows hold different formulas")
    if not measures.models:
        raise PsynormError("the file has no surprisal")
    if "prediction_metric" in tables.user_columns:
        metrics = as_text(tables.sentences.loc[design.experimental.index, "prediction_metric"])
        if others := set(metrics) - {"", "sum"}:
            raise PsynormError(f"its metric is {others.pop()}, and a region's surprisal is a sum")


class _PredictionReader(NamedTuple):
    tables: Tables
    design: Design
    measures: Measures
    regions: Regions

    def prediction(self, name: str, formula: Formula, model: Column, experiment: str) -> Prediction:
        measure = self.measures.find(model.name, name)
        contrasts = {}
        for relation in relations_in(formula):
            sides = [self._side(each, model, measure) for each in (relation.left, relation.right)]
            if not (sides[0].terms or sides[1].terms):
                raise PsynormError("it compares two numbers")
            higher, lower = reversed(sides) if relation.sign == "<" else sides
            contrasts[relation] = Manipulation(self.design, measure, higher, lower, experiment)
        return Prediction(name, measure, experiment, formula, contrasts)

    def _side(self, formula: Sum, model: Column, whole: str) -> Side:
        names = ConditionNames(self.design, "its formula")
        terms = []
        for weight, text in formula.terms:
            ((number, condition),) = _REGION.findall(text)
            measure = whole if number == "*" else self._in_region(model, self._region(number))
            terms.append(Term(weight, measure, names.find(condition)[1]))
        readable = _REGION.sub(lambda at: f"{at[2]}[{self._region(at[1])}]", formula.text)
        return Side(readable, terms, formula.constant)

    def _region(self, number: str) -> str:
        listed = self.tables.settings.get("regions", ())
        if number != "*" and not 0 < int(number) <= len(listed):
            raise PsynormError(f"the sheet has no region {number}")
        return "sentence" if number == "*" else listed[int(number) - 1]

    def _in_region(self, model: Column, region: str) -> str:
        """In SyntaxGym, a region with no words has a surprisal of 0."""
        values = self.regions.values(model.name, region)
        scored = self.measures[self.measures.find(model.name, "")].dropna().index
        values = values.reindex(values.index.union(scored), fill_value=0.0)
        return self.measures.add_region(model, f"{region}, or 0", values)
