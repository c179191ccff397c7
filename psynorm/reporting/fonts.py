"""Find installed fonts that can draw a text. Matplotlib's own has no Chinese or Korean."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from matplotlib import font_manager

from psynorm.core.errors import PsynormError

_LATIN = ("Arial", "Liberation Sans", "DejaVu Sans")
# Simplified Chinese faces come first, because Japanese ones draw some hanzi differently.
_EAST_ASIAN = (
    *("Noto Sans CJK SC", "Noto Sans SC", "Source Han Sans SC", "WenQuanYi Micro Hei"),  # Linux
    *("Microsoft YaHei", "SimHei", "Microsoft JhengHei", "Malgun Gothic", "Yu Gothic"),  # Windows
    *("PingFang SC", "Hiragino Sans GB", "Heiti SC", "Apple SD Gothic Neo"),  # macOS
    *("Arial Unicode MS", "Noto Sans CJK JP"),
)


def families_for(text: str) -> tuple[list[str], set[str]]:
    """Return font families that together draw the text, and the characters that none can."""
    missing = _visible(text)
    families: list[str] = []
    for family in _installed_families():
        drawn = missing & _characters(family)
        if drawn or not families:
            families.append(family)
            missing -= drawn
        if not missing:
            break
    return families, missing


def require_glyphs(text: str) -> None:
    """Refuse a text that would be drawn with empty boxes."""
    if missing := families_for(text)[1]:
        raise _no_font(missing)


def font_file(text: str) -> str:
    """Return the file of one font that draws the whole text, for libraries that take just one."""
    wanted = _visible(text)
    fewest_missing = wanted
    for family in _installed_families():
        missing = wanted - _characters(family)
        if not missing:
            return str(_file(family))
        fewest_missing = min(fewest_missing, missing, key=len)
    raise _no_font(fewest_missing)


def _no_font(missing: set[str]) -> PsynormError:
    return PsynormError(
        f"No font on this computer can draw {' '.join(sorted(missing)[:8])} in a plot. Install "
        "one that can, such as Noto Sans CJK (on Debian and Ubuntu: apt install fonts-noto-cjk)."
    )


def _visible(text: str) -> set[str]:
    return {character for character in text if character.isprintable() and character != " "}


def _installed_families() -> Iterator[str]:
    """Yield font families, the likeliest first, so that the rest seldom need to be opened."""
    for look_again in (False, True):
        if look_again:
            _register_new_fonts()
        names = set(font_manager.get_font_names())
        yield from (family for family in _LATIN + _EAST_ASIAN if family in names)
    fonts = font_manager.fontManager.ttflist
    regular = {font.name for font in fonts if (font.weight, font.style) == (400, "normal")}
    # Last Resort has a placeholder box for every character.
    yield from sorted(name for name in regular if "LastResort" not in name.replace(" ", ""))


@cache
def _register_new_fonts() -> None:
    """Matplotlib lists the system's fonts once, and never notices one installed later."""
    known = {font.fname for font in font_manager.fontManager.ttflist}
    for path in set(font_manager.findSystemFonts()) - known:
        with suppress(OSError, RuntimeError):  # bitmap and broken fonts
            font_manager.fontManager.addfont(path)


def _file(family: str) -> str:
    return font_manager.findfont(font_manager.FontProperties(family=[family]))


@cache
def _characters(family: str) -> frozenset[str]:
    try:
        return frozenset(map(chr, font_manager.get_font(_file(family)).get_charmap()))
    except (OSError, RuntimeError):
        return frozenset()
