"""Whole sentences, out of wiki text whose markup has been taken away.

No tool can expand a wiki's templates, so each leaves holes and debris. A sentence that shows either
is left out: with a word missing, it would teach a model sequences that nobody wrote.
"""

from collections.abc import Iterator

import regex

from psynorm.text.preparation import sentence_spans
from psynorm.training.variants import resolve_variants

GAP = "\ufdd0"  # marks text lost with a template; a code point that real text never has
STOP = r"[\p{Sentence_Terminal}…][”’」』»\"')）\]]*"
END_MATTER = regex.compile(
    r"references?|(foot)?notes|sources|bibliography|further reading|external links?|see also"
    r"|[参參]考(文[献獻]|[资資]料|[书書]目|[来來]源)?|[参參][见見看]|外部[链连鏈連][接結结]"
    r"|[注註][释釋解]|[脚腳][注註]|延伸[阅閱][读讀]|相[关關][条條]目|[资資]料[来來]源",
    regex.IGNORECASE,
)

_BROKEN_ASIDE = regex.compile(rf" ?[(（](?:[^()（）{GAP}]*{GAP}[^()（）]*|[^\w()（）]*)[)）]")
# The label of a name in another language, without the name: （英语：）.
_BARE_LABEL = regex.compile(r" ?[(（][^()（）]{1,20}[:：]\s*[)）]")
_LOOSE_MARKS = regex.compile(r"(?<=[(（])[\s,;，；、]+|(?<![\s,;，；、])[\s,;，；、]+(?=[)）])")
_DEBRIS = regex.compile(
    rf"[{GAP}|]|\{{\{{|\}}\}}|\[\[|\]\]|-\{{|\}}-|</?[a-zA-Z]|==|\w=[\"']|https?://|&\w+;"
    r"|(?:formula|codice)_\d"  # WikiExtractor's marks for what it took out
)
# What shows where a template or formula was deleted with no mark: 「」, 、、 or "At , it".
_HOLE = r"「」|『』|《》|〈〉|“”|[，、；：] *[，、；。]|^\s*[，、；：,;]| [,.](?!\S)"
_DEBRIS_OR_HOLE = regex.compile(f"{_DEBRIS.pattern}|{_HOLE}")
_LETTER = regex.compile(r"\p{L}")
_FINAL_STOP = regex.compile(rf"(?<={STOP})")


def article_paragraphs(text: str, script: str | None) -> Iterator[str]:
    """Yield the paragraphs of a plain-text article, up to a heading such as References."""
    lines = text.split("\n")
    headings = (n for n, line in enumerate(lines) if n and END_MATTER.fullmatch(line.strip()))
    return clean_paragraphs("\n".join(lines[: next(headings, None)]), script, _DEBRIS_OR_HOLE)


def clean_paragraphs(
    text: str, script: str | None, flaws: regex.Pattern[str] = _DEBRIS
) -> Iterator[str]:
    """Drop what markup leaves behind: empty brackets, fragments, sentences with a gap."""
    for line in resolve_variants(text, script).split("\n"):
        if not line or line.startswith(("!", "|", "{|")):
            continue
        if any(bracket in line for bracket in "()（）"):
            line = _BARE_LABEL.sub("", _LOOSE_MARKS.sub("", _BROKEN_ASIDE.sub("", line)))
        sentences = (line[start:end] for start, end in sentence_spans(line))
        if kept := "".join(
            each for each in sentences if _is_prose(each) and not flaws.search(each)
        ):
            yield kept.strip()


def _is_prose(sentence: str) -> bool:
    """Headings, captions and most list items have no final stop."""
    return bool(
        _FINAL_STOP.match(sentence, pos=len(sentence.rstrip())) and _LETTER.search(sentence)
    )
