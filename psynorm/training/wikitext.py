"""The running prose of a page in a MediaWiki dump. This needs the `wiki` extra."""

from collections.abc import Iterator

import mwparserfromhell
import regex
from mwparserfromhell import nodes
from mwparserfromhell.wikicode import Wikicode

from psynorm.training.prose import END_MATTER, GAP, STOP, clean_paragraphs
from psynorm.training.templates import template_text
from psynorm.training.variants import resolve_variants

_LIST_ITEM = "\ufdd1"  # like GAP, a code point that no text may hold
_LIST_TAGS = {"li", "dt", "dd"}
_INLINE_GAPS = {"math", "chem", "ce", "hiero", "code", "tt"}
_TEXT_TAGS = {
    *("a", "abbr", "b", "bdi", "big", "blockquote", "cite", "del", "dfn", "div", "em", "font", "i"),
    *("ins", "kbd", "mark", "noinclude", "nowiki", "onlyinclude", "p", "q", "rb", "ruby", "s"),
    *("samp", "small", "span", "strong", "sub", "sup", "time", "u", "var"),
}
# Comments and footnotes are a third of a page. Removing them first speeds up the slow parser.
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
_PICTURE = regex.compile(r"\.(?:jpe?g|png|svg|gif|tiff?|og[gv]|webm|webp)\s*$", regex.IGNORECASE)
_STYLE = regex.compile(r"'{2,}|__[A-Z]+__")
# A template before or after a sentence is an info box or a note, and leaves no gap in it.
_OUTSIDE_SENTENCES = regex.compile(
    rf"^{GAP}[ {GAP}]*+(?![\p{{Ll}},，、])|{GAP}(?<={STOP}.){GAP}*|{GAP}(?<={STOP} .)[ {GAP}]*$",
    regex.MULTILINE,
)
# MediaWiki shows a single line break as a space, except in lists and tables.
_SOFT_BREAK = regex.compile(rf"^([^\n{_LIST_ITEM}!|].*)\n(?=[^\n{_LIST_ITEM}!|])", regex.MULTILINE)


def page_paragraphs(wikitext: str, script: str | None) -> Iterator[str]:
    if _REDIRECT.match(wikitext):
        return
    wikitext = resolve_variants(_NOTES.sub("", wikitext), script)
    page = mwparserfromhell.parse(wikitext, skip_style_tags=True)
    prose, skipped_level = [], 0
    for node in page.nodes:
        if isinstance(node, nodes.Heading) and not 0 < skipped_level < node.level:
            skipped_level = node.level if END_MATTER.fullmatch(node.title.strip()) else 0
        if not skipped_level:
            prose.append(_node_text(node))
    text = _OUTSIDE_SENTENCES.sub("", _STYLE.sub("", "".join(prose)))
    yield from clean_paragraphs(_SOFT_BREAK.sub(r"\1 ", text).replace(_LIST_ITEM, ""), script)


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
