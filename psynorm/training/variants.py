"""Chinese Wikipedia's `-{zh-hans:激光;zh-hant:雷射}-`, which spells a term for each region."""

import re

_SIMPLIFIED = ("zh-cn", "zh-hans", "zh-sg", "zh-my", "zh")
_TRADITIONAL = ("zh-tw", "zh-hant", "zh-hk", "zh-mo", "zh")

_INNERMOST = re.compile(r"-\{([^{}]*)\}-")
_FLAGS = re.compile(r"\s*((?:[A-Z-]|zh[a-z-]*|[;\s])*)\|")
_CODE = re.compile(r"(?:^|;)(?:[^;:]*=>)?\s*(zh(?:-[a-z]+)?)\s*:", re.IGNORECASE)
_SHOW_NOTHING = {"H", "T", "D", "N", "-"}  # these set a rule or the title, or describe a rule
_DEEPEST = 10  # MediaWiki's own limit


def resolve_variants(text: str, script: str | None) -> str:
    """Keep the wording that a reader of `script` would see."""
    preferred = _TRADITIONAL if script == "traditional" else _SIMPLIFIED
    for _ in range(_DEEPEST):
        text, found = _INNERMOST.subn(lambda match: _choose(match[1], preferred), text)
        if not found:
            break
    return text


def _choose(rule: str, preferred: tuple[str, ...]) -> str:
    if flagged := _FLAGS.match(rule):
        flags, rule = {flag.strip() for flag in flagged[1].split(";")}, rule[flagged.end() :]
        if flags & _SHOW_NOTHING:
            return ""
        if "R" in flags:
            return rule
    _, *fields = _CODE.split(rule)
    if not fields:
        return rule
    wordings = dict(zip(map(str.lower, fields[::2]), fields[1::2], strict=True))
    wording = next((wordings[code] for code in preferred if code in wordings), fields[1])
    return wording.strip().removesuffix(";").strip()
