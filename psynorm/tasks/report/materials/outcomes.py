"""A paragraph for each claim, which says whether it was met and gives its means and test."""

import math

from psynorm.core.phrases import Phrase
from psynorm.reporting.document import Document
from psynorm.stats.comparison import Analysis
from psynorm.stats.formats import degrees, fixed, number, p_with_sign
from psynorm.stats.outcomes import ClaimOutcome, PairTest
from psynorm.stats.pairs import ALPHA, Test
from psynorm.tasks.report.subject import Subject

_PAIRS_IN_FULL = 4  # of a match across one factor; with more, only the least alike is given

_ALL_MET = Phrase(
    "Every requirement of the design that was tested was met.", "所检验的设计要求均得到满足。"
)
_SOME_FAILED = Phrase(
    "The materials failed {failed} of the {count} requirements of the design that were tested.",
    "在所检验的{count}项设计要求中，有{failed}项未得到满足。",
)
_ONE_FAILED = Phrase(
    "The materials failed the one requirement of the design that was tested.",
    "所检验的设计要求未得到满足。",
)
_TOO_FEW = Phrase(
    "{measure} could not be tested, because too few items had values, so the requirement "
    "({claim}) was not met.",
    "{measure}的有效项目过少，无法检验，因此该项要求（{claim}）未得到满足。",
)
# By the kind of claim, and then by what the test showed.
_DIRECTED = {
    "difference": {
        "met": Phrase(
            "{measure} was higher for {a} {mean_a} than for {b} {mean_b}, as intended, {test}.",
            "在{measure}上，{a}条件{mean_a}显著高于{b}条件{mean_b}，{test}，符合设计预期。",
        ),
        "unreliable": Phrase(
            "{measure} was intended to be higher for {a} than for {b}, but this manipulation "
            "failed: {a} {mean_a} did not differ reliably from {b} {mean_b}, {test}.",
            "按照设计，{a}条件的{measure}应高于{b}条件，但该操纵未成功：{a}条件{mean_a}与{b}条件"
            "{mean_b}的差异不显著，{test}。",
        ),
        "reversed": Phrase(
            "{measure} was intended to be higher for {a} than for {b}, but this manipulation "
            "failed: it was reliably lower for {a} {mean_a} than for {b} {mean_b}, {test}.",
            "按照设计，{a}条件的{measure}应高于{b}条件，但该操纵未成功：{a}条件{mean_a}反而显著低于"
            "{b}条件{mean_b}，{test}。",
        ),
    },
    "contrast": {
        "met": Phrase(
            "{measure} showed the predicted contrast: {a} {mean_a} exceeded {b} {mean_b}, {test}.",
            "在{measure}上，{a}{mean_a}显著大于{b}{mean_b}，{test}，符合设计预期。",
        ),
        "unreliable": Phrase(
            "{measure} failed to show the predicted contrast: {a} {mean_a} did not reliably exceed "
            "{b} {mean_b}, {test}.",
            "在{measure}上，预期的对比未得到支持：{a}{mean_a}并未显著大于{b}{mean_b}，{test}。",
        ),
        "reversed": Phrase(
            "{measure} failed to show the predicted contrast: {a} {mean_a} was reliably smaller "
            "than {b} {mean_b}, not larger, {test}.",
            "在{measure}上，预期的对比未得到支持：{a}{mean_a}反而显著小于{b}{mean_b}，{test}。",
        ),
    },
}
_AGREEING = Phrase(
    "The difference was in the intended direction in {:.0%} of the items.",
    "{:.0%}的项目在差异方向上与预期一致。",
)
_MATCHED = Phrase("{measure} was matched {scope}.", "{measure}{scope}达到匹配。")
_IDENTICAL = Phrase("{measure} was identical {scope}.", "{measure}{scope}完全相同。")
_DIFFERENT = Phrase(
    "{measure} was intended to be matched {scope}, but the match failed: conditions differed.",
    "按照设计，{measure}应{scope}匹配，但匹配未成功，条件间存在显著差异。",
)
_INCONCLUSIVE = Phrase(
    "{measure} was intended to be matched {scope}, but the match failed: the tests did not show "
    "equivalence.",
    "按照设计，{measure}应{scope}匹配，但等效性检验未通过，不能认定为匹配。",
)
_ALL_CONDITIONS = Phrase("across the conditions", "在各条件间")
_BETWEEN = Phrase("between {} and {}", "在{}与{}之间")
_ACROSS = Phrase("across the levels of {}", "在不同{}条件间")
_ACROSS_AT_EACH = Phrase(
    "across the levels of {}, at each level of {}", "在同一{1}水平下的不同{0}条件间"
)
_OWN_BOUND = Phrase(
    "The equivalence bound was ±{:g}, in the measure's own units.", "等效界值为±{:g}（原始单位）。"
)
_PAIR = Phrase(
    "For {a} {mean_a} against {b} {mean_b}, {test}.", "{a}{mean_a}与{b}{mean_b}相比，{test}。"
)
_LEAST_ALIKE = Phrase(
    "The least alike were {a} {mean_a} and {b} {mean_b}, {test}.",
    "其中最不接近的是{a}{mean_a}与{b}{mean_b}，{test}。",
)
_PREDICTION = {
    True: Phrase(
        "With {model}, the prediction that {formula} was met; it held in {share:.0%} of the items.",
        "根据{model}的估计，预测“{formula}”得到支持，在{share:.0%}的项目中成立。",
    ),
    False: Phrase(
        "With {model}, the prediction that {formula} failed; it held in {share:.0%} of the items.",
        "根据{model}的估计，预测“{formula}”未得到支持，在{share:.0%}的项目中成立。",
    ),
}
_JOINERS = {"&": Phrase("and", "且"), "|": Phrase("or", "或")}
_SUMMED = Phrase(
    "Summed", "累计"
)  # a prediction adds up the surprisal of the regions that it names
_MEAN = Phrase("(*M* = {}, *SD* = {})", "（*M* = {}，*SD* = {}）")
_MEAN_ALONE = Phrase("(*M* = {})", "（*M* = {}）")
_COMMA = Phrase(", ", "，")
_DIFFERENCE = Phrase("difference = {}, 95% CI [{}, {}]", "差值为{}，95% CI [{}, {}]")
_CONSTANT = Phrase("the difference being {} in every item", "所有项目的差值均为{}")
_T = Phrase("*t*({}) = {}, *p* {}", "*t*({}) = {}，*p* {}")
_D = Phrase("*d* = {}", "*d* = {}")
_TOST = Phrase("TOST *p* {}", "等效性检验*p* {}")


def tally(document: Document, analysis: Analysis) -> str:
    """Say how many claims failed, so that no reader can miss it."""
    count, failed = len(analysis.outcomes), sum(not each.holds for each in analysis.outcomes)
    phrase = _ALL_MET if not failed else _ONE_FAILED if count == 1 else _SOME_FAILED
    return document.say(phrase, failed=failed, count=count) if count else ""


def write(document: Document, subject: Subject, analysis: Analysis) -> None:
    for outcome in analysis.outcomes:
        if outcome.kind == "prediction":
            sentences = [_prediction(document, subject, outcome)]
            measure = subject.label(outcome.measure, _SUMMED)
            for part in outcome.parts:
                sentences += _sentences(document, measure, analysis, part)
        else:
            sentences = _sentences(document, subject.label(outcome.measure), analysis, outcome)
        document.paragraph(*sentences, failed=not outcome.holds)


def _prediction(document: Document, subject: Subject, outcome: ClaimOutcome) -> str:
    """State a SyntaxGym formula as a whole, and the share of items in which it held."""
    comparisons = (
        f"{part.a} {'=' if part.kind == 'equality' else '>'} {part.b}" for part in outcome.parts
    )
    joiners = {sign: word.of(document.language) for sign, word in _JOINERS.items()}
    column = subject.study.measures.column(outcome.measure)
    return document.say(
        _PREDICTION[outcome.holds],
        model=subject.model_name(column.model) if column else outcome.measure,
        formula=outcome.joining.format(*comparisons, **joiners),
        share=_never_rounded_to_all(outcome.share_agreeing),
    )


def _sentences(
    document: Document, measure: str, analysis: Analysis, outcome: ClaimOutcome
) -> list[str]:
    test = outcome.test
    if test.result == "too few items":
        return [document.say(_TOO_FEW, measure=measure, claim=outcome.claim)]
    if outcome.kind == "equality":
        return _equality(document, measure, list(analysis.design.levels), outcome)
    shown = "met" if outcome.holds else "reversed" if test.p < ALPHA else "unreliable"
    words = _compared(document, outcome.a, outcome.b, test)
    sentences: list[str] = [document.say(_DIRECTED[outcome.kind][shown], measure=measure, **words)]
    # Between sets of items, no item has a difference of its own.
    if test.test != "Welch" and not math.isnan(outcome.share_agreeing):
        sentences.append(document.say(_AGREEING, _never_rounded_to_all(outcome.share_agreeing)))
    return sentences


def _never_rounded_to_all(share: float) -> float:
    return share if share in (0, 1) else min(max(share, 0.01), 0.99)


def _equality(
    document: Document, measure: str, factors: list[str], outcome: ClaimOutcome
) -> list[str]:
    others = [factor for factor in factors if factor != outcome.factor]
    scope = document.say(_ALL_CONDITIONS)
    if not outcome.pairs:  # one comparison in a prediction
        scope = document.say(_BETWEEN, outcome.a, outcome.b)
    elif outcome.factor:
        phrase = _ACROSS_AT_EACH if others else _ACROSS
        scope = document.say(phrase, outcome.factor, others and document.listed(others))
    if outcome.test.result == "identical":
        return [document.say(_IDENTICAL, measure=measure, scope=scope)]
    failure = _DIFFERENT if outcome.test.result == "different" else _INCONCLUSIVE
    verdict = _MATCHED if outcome.holds else failure
    sentences: list[str] = [document.say(verdict, measure=measure, scope=scope)]
    if outcome.bound:
        sentences.append(document.say(_OWN_BOUND, outcome.bound))
    in_full = len(outcome.pairs) <= (_PAIRS_IN_FULL if outcome.factor else 1)
    deciding = [PairTest(outcome.a, outcome.b, outcome.test)]
    for a, b, test in outcome.pairs if in_full and outcome.pairs else deciding:
        words = _compared(document, a, b, test, equivalence=True)
        sentences.append(document.say(_PAIR if in_full else _LEAST_ALIKE, **words))
    return sentences


def _mean(document: Document, mean: float, sd: float) -> str:
    return document.say(_MEAN_ALONE if math.isnan(sd) else _MEAN, number(mean), number(sd))


def _compared(
    document: Document, a: str, b: str, test: Test, equivalence: bool = False
) -> dict[str, str]:
    """The words that fill a sentence about two sides: their names, their means and the test."""
    if test.test in ("identical", "constant difference"):
        parts = [document.say(_CONSTANT, number(test.difference))]
    else:
        interval = map(number, (test.difference, test.ci_low, test.ci_high))
        parts = [
            document.say(_DIFFERENCE, *interval),
            document.say(_T, degrees(test.df), fixed(test.t), p_with_sign(test.p)),
        ]
        parts += [] if math.isnan(test.d) else [document.say(_D, fixed(test.d))]
        if equivalence and not math.isnan(test.p_equivalence):
            parts.append(document.say(_TOST, p_with_sign(test.p_equivalence)))
    return {
        "a": a,
        "b": b,
        "mean_a": _mean(document, test.mean_a, test.sd_a),
        "mean_b": _mean(document, test.mean_b, test.sd_b),
        "test": document.say(_COMMA).join(parts),
    }
