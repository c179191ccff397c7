"""Numbers as APA style prints them."""

import pandas as pd


def number(value: float) -> str:
    """Format to two decimals, but keep two digits of a small value such as 0.004."""
    return f"{value:.2g}".replace("-", "−") if 1e-9 < abs(value) < 0.01 else fixed(value)


def fixed(value: float) -> str:
    return "" if pd.isna(value) else f"{value:z.2f}".replace("-", "−")


def degrees(value: float) -> str:
    """Format degrees of freedom, which have a decimal only if they were corrected."""
    return f"{value:.1f}".removesuffix(".0")


def p_value(value: float) -> str:
    if value > 0.999:
        return "> .999"
    return "< .001" if value < 0.001 else f"{value:.3f}".removeprefix("0")


def p_with_sign(p: float) -> str:
    return p_value(p) if p_value(p)[0] in "<>" else f"= {p_value(p)}"
