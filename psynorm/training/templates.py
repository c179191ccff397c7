"""The text that Wikipedia shows for common inline templates: {{lang|fr|oui}} shows "oui"."""

import re
from collections.abc import Callable

from mwparserfromhell.nodes import Template
from mwparserfromhell.wikicode import Wikicode

from psynorm.training.prose import GAP

_NOTES = re.compile(
    r"sfn.*|efn.*|ref.*|rp?|note.*|notetag|cite .*|citation.*|cn|fact|anchor|clear|-|.* needed"
    r"|clarify|when|who|which|by whom|dubious|dead link|failed verification|verify .*|#tag:ref"
    r"|[来來]源[请請]求|查[证證][请請]求|[请請]求[来來]源|[谁誰]|何[时時]"
)
_SYMBOLS = {"ndash": "–", "mdash": "—", "snd": " – ", "spaced ndash": " – ", "nbsp": " ", "'": "'"}
# A template's name, and which of its unnamed parameters it shows: the first of these that it has.
_SHOWN = [
    (re.compile(r"lang|rtl-lang|script"), (2,)),
    (re.compile(r"transl|transliteration"), (3, 2)),
    (re.compile(r"le|ilh|link-\w+|internal link helper/\w+"), (3, 1)),
    (re.compile(r"tsl|translink"), (4, 3, 2)),
    (re.compile(r"nowrap|nobr|small|smaller|big|em|abbr|sic|nihongo|ill|lj"), (1,)),
]
_MEASURES = {"convert", "cvt"}
_NUMBER = re.compile(r"[-−\d.,]+")


def template_text(template: Template, text_of: Callable[[Wikicode], str]) -> str:
    name = str(template.name).strip().lower().replace("_", " ")

    def parameter(number: int) -> str:
        return text_of(template.get(number).value).strip() if template.has(number) else ""

    if name in _SYMBOLS:
        return _SYMBOLS[name]
    if name.startswith("formatnum:") and _NUMBER.fullmatch(name[10:].strip()):
        return name[10:].strip()
    if name in _MEASURES:
        is_simple = _NUMBER.fullmatch(parameter(1)) and not _NUMBER.fullmatch(parameter(3)[:1])
        return f"{parameter(1)} {parameter(2)}" if is_simple else GAP
    for pattern, numbers in _SHOWN:
        if pattern.fullmatch(name):
            return next(filter(None, map(parameter, numbers)), GAP)
    # An infobox has only named fields, and is not part of any sentence.
    is_box = template.params and not template.has(1)
    return "" if is_box or _NOTES.fullmatch(name) else GAP
