"""The running prose of a wiki page.

Templates cannot be expanded without the wiki. A sentence that needs one, or a formula, is left out
whole: with a word missing, it would teach a model sequences that nobody wrote.
"""

from collections.abc import Iterator

import mwparserfromhell
import regex
from mwparserfromhell import nodes
from mwparserfromhell.wikicode import Wikicode

from psynorm.text.preparation import sentence_spans
from psynorm.training.templates import GAP, template_text
from psynorm.training.variants import resolve_variants

_LIST_ITEM = "\ufdd1"  # like GAP, a code point that no text may hold
_LIST_TAGS = {"li", "dt", "dd"}
_INLINE_GAPS = {"math", "chem", "ce", "hiero", "code", "tt"}
_TEXT_TAGS = {
    *("a", "abbr", "b", "bdi", "big", "blockquote", "cite", "del", "dfn", "div", "em", "font", "i"),
    *("ins", "kbd", "mark", "noinclude", "nowiki", "onlyinclude", "p", "q", "rb", "ruby", "s"),
    *("samp", "small", "span", "strong", "sub", "sup", "time", "u", "var"),
}
# Comments and footnotes are a third of a page, and the parser is the slow step.
_NOTES = regex.compile(
    r"<!--.*?(?:-->|$) | <ref\b[^<>]*/> | <ref\b[^<>]*> (?:[^<]++|<(?!/?ref\b))*+ </ref\s*>"
    r"| <ref\b[^\n]*",  # never closed
    regex.DOTALL | regex.IGNORECASE | regex.VERBOSE,
)
_REDIRECT = regex.compile(r"\s*#(redirect|重定向|重新導向)", regex.IGNORECASE)
_NOT_SHOWN = regex.compile(
    r"\s*(?i:file|image|media|category|文件|檔案|档案|图像|圖像|图片|圖片|分类|分類)\s*:"
    r"|(?:[a-z]{2,3}(?:-[a-z-]+)?|simple):"  # the same page in another language
)
_END_MATTER = regex.compile(
    r"references?|(foot)?notes|sources|bibliography|further reading|external links?|see also"
    r"|[参參]考(文[献獻]|[资資]料|[书書]目|[来來]源)?|[参參][见見看]|外部[链連鏈连][接結结]"
    r"|[注註][释釋解]|[脚腳][注註]|延伸[阅閱][读讀]|相[关關][条條]目",
    regex.IGNORECASE,
)
_PICTURE = regex.compile(r"\.(?:jpe?g|png|svg|gif|tiff?|og[gv]|webm|webp)\s*$", regex.IGNORECASE)
_STYLE = regex.compile(r"'{2,}|__[A-Z]+__")
_STOP = r"[\p{Sentence_Terminal}…][”’」』\"')）\]]*"
# A template before or after a sentence is an info box or a note, and leaves no gap in it.
_OUTSIDE_SENTENCES = regex.compile(
    rf"^{GAP}[ {GAP}]*+(?![\p{{Ll}},，、])|{GAP}(?<={_STOP}.){GAP}*|{GAP}(?<={_STOP} .)[ {GAP}]*$",
    regex.MULTILINE,
)
# One line break within a paragraph shows as a space. Lists and tables go by the line.
_SOFT_BREAK = regex.compile(rf"^([^\n{_LIST_ITEM}!|].*)\n(?=[^\n{_LIST_ITEM}!|])", regex.MULTILINE)
_BROKEN_ASIDE = regex.compile(rf" ?[(（](?:[^()（）{GAP}]*{GAP}[^()（）]*|[^\w()（）]*)[)）]")
_LOOSE_MARKS = regex.compile(r"(?<=[(（])[\s,;，；、]+|(?<![\s,;，；、])[\s,;，；、]+(?=[)）])")
_DEBRIS = regex.compile(
    rf"[{GAP}|]|\{{\{{|\}}\}}|\[\[|\]\]|-\{{|\}}-|</?[a-zA-Z]|==|\w=[\"']|https?://|&\w+;"
    r"|(?:formula|codice)_\d"  # WikiExtractor's marks for what it took out
)
_LETTER = regex.compile(r"\p{L}")
_FINAL_STOP = regex.compile(rf"(?<={_STOP})")


def page_paragraphs(wikitext: str, script: str | None) -> Iterator[str]:
    if _REDIRECT.match(wikitext):
        return
    wikitext = resolve_variants(_NOTES.sub("", wikitext), script)
    page = mwparserfromhell.parse(wikitext, skip_style_tags=True)
    prose, skipped_level = [], 0
    for node in page.nodes:
        if isinstance(node, nodes.Heading) and not 0 < skipped_level < node.level:
            skipped_level = node.level if _END_MATTER.fullmatch(node.title.strip()) else 0
        if not skipped_level:
            prose.append(_node_text(node))
    text = _OUTSIDE_SENTENCES.sub("", _STYLE.sub("", "".join(prose)))
    yield from clean_paragraphs(_SOFT_BREAK.sub(r"\1 ", text), script)


def clean_paragraphs(text: str, script: str | None) -> Iterator[str]:
    """Drop what markup leaves behind: empty brackets, fragments, sentences with a gap."""
    for line in resolve_variants(text, script).split("\n"):
        if line.startswith(("!", "|", "{|")):
            continue
        line = _LOOSE_MARKS.sub("", _BROKEN_ASIDE.sub("", line.replace(_LIST_ITEM, "")))
        if kept := "".join(filter(_is_whole, (line[a:b] for a, b in sentence_spans(line)))):
            yield kept.strip()


def _is_whole(sentence: str) -> bool:
    has_stop = _FINAL_STOP.match(sentence, pos=len(sentence.rstrip()))
    return bool(has_stop and _LETTER.search(sentence) and not _DEBRIS.search(sentence))


def _text(code: Wikicode | None) -> str:
    return "".join(map(_node_text, code.nodes)) if code else ""


def _node_text(node: nodes.Node) -> str:
    match node:
        case nodes.Text():
            return node.value
        case nodes.HTMLEntity():
            return node.normalize()
        case nodes.Wikilink():
            title = str(node.title)
            if _PICTURE.search(title) or (
                (hidden := _NOT_SHOWN.match(title)) and not (node.text and hidden[0].islower())
            ):
                return ""
            return _text(node.text) or _text(node.title).lstrip(":")
        case nodes.ExternalLink():
            return _text(node.title) if node.brackets else GAP
        case nodes.Template():
            return template_text(node, _text)
        case nodes.Tag():
            return _tag_text(node)
    return ""


def _tag_text(tag: nodes.Tag) -> str:
    name = str(tag.tag).lower()
    if name in _TEXT_TAGS:
        return _text(tag.contents)
    if name in _LIST_TAGS:
        return f"\n{_LIST_ITEM}{_text(tag.contents)}"
    if name == "br":
        return " "
    return GAP if name in _INLINE_GAPS else ""
