"""Options are declared once, as the typed fields of a dataclass.

The Python keywords, the command line, config files and docs/commands.md are all made from those
fields. For example:

    @dataclass(frozen=True)
    class ShuffleOptions(Options):
        source: Annotated[PathLike, Argument("IN", "The sheet to shuffle.")]
        _: KW_ONLY
        seed: Annotated[int, Option("N", "For the order of rows.", within=(0, None))] = 0

    @takes(ShuffleOptions)
    def shuffle(options: ShuffleOptions) -> Shuffled: ...

Users then call `shuffle("items.xlsx", seed=7)`, and their editor checks the keywords. A module
that declares options must import nothing heavy, so that `--help` stays instant.
"""

import inspect
import os
from collections.abc import Callable, Collection, Mapping
from dataclasses import KW_ONLY, MISSING, dataclass, fields
from functools import cache, wraps
from math import inf
from numbers import Integral, Real
from textwrap import fill
from typing import (
    Annotated,
    Any,
    Concatenate,
    NamedTuple,
    ParamSpec,
    Self,
    TypeVar,
    cast,
    get_args,
    get_origin,
)

from psynorm.core.errors import PsynormError, require_choice, require_keywords
from psynorm.core.files import PathLike

Limits = tuple[float, float | None]  # the least and the most, both allowed; None for no limit

_Keywords = ParamSpec("_Keywords")
_Declared = TypeVar("_Declared", bound="Options")
_Returned = TypeVar("_Returned")
_Owner = TypeVar("_Owner")


@dataclass(frozen=True)
class Option:
    """What users are told about one field, and which values it takes."""

    # What stands for the value in --help, as COL does in `--text COL`. It is empty for a switch.
    # If it is empty and there are `choices`, those are shown.
    metavar: str
    help: str
    _: KW_ONLY
    short: str = ""  # such as -o
    repeats: bool = False  # it may be given several times on the command line
    choices: Collection[str] = ()
    within: Limits | None = None
    python_only: bool = False  # it takes an object, such as a loaded Scorer


class Argument(Option):
    """An option that is given by its position on the command line."""


class Setting(Option):
    """An option that a normed file records, and gives again when it is used as `--config`.

    A normed file may come from anyone. So an option that writes a file, connects to an address or
    lets a model's code run must be a plain `Option`, which no normed file can give.
    """


class Declaration(NamedTuple):
    name: str
    option: Option
    annotation: Any
    default: Any  # MISSING for an option that must be given
    heading: str  # the section of --help that lists it

    @property
    def kind(self) -> type:
        """bool for a switch, int or float for a number, and str for all that is typed as text."""
        kinds = set(get_args(self.annotation) or [self.annotation]) - {type(None)}
        return kinds.pop() if kinds in ({bool}, {int}, {float}) else str


@dataclass(frozen=True)
class Options:
    """The base of every group of options. A command's options inherit the groups that it takes.

    A group may set `help_heading`, to have a section of its own in `--help`. A group that checks
    more in `__post_init__` calls `super().__post_init__()` first.
    """

    def __post_init__(self) -> None:
        for declaration in declarations(type(self)):
            if (value := getattr(self, declaration.name)) is not None:
                object.__setattr__(self, declaration.name, _checked(declaration, value))

    @classmethod
    def from_keywords(cls, keywords: Mapping[str, Any]) -> Self:
        """Build the options from a user's keywords. A keyword that is None counts as not given."""
        known = [declaration.name for declaration in declarations(cls)]
        require_keywords(keywords, known, f"Use one of: {', '.join(known)}.")
        given = {name: value for name, value in keywords.items() if value is not None}
        for declaration in declarations(cls):
            if declaration.default is MISSING and declaration.name not in given:
                raise PsynormError(f"{declaration.name} must be given. {declaration.option.help}")
        options = cls(**given)
        object.__setattr__(options, "_given", given)
        return options

    @property
    def given(self) -> dict[str, Any]:
        """The options that the user gave, even those that equal their defaults."""
        return getattr(self, "_given", {})

    def given_of(self, group: "type[Options]") -> dict[str, Any]:
        """The options that the user gave from one group, as in `options.given_of(Layout)`."""
        names = [each.name for each in declarations(group)]
        return {name: value for name, value in self.given.items() if name in names}

    def only(self, group: type[_Declared]) -> _Declared:
        """A group made of the fields that it shares with these, as in `options.only(Layout)`."""
        shared = [each.name for each in declarations(group) if each.name in vars(self)]
        return group(**{name: getattr(self, name) for name in shared})


def declarations(options: type[Options]) -> tuple[Declaration, ...]:
    """Each field with its `Option`: arguments first, then a class's own before those inherited.

    A subclass may repeat a field with a plain type, to narrow it. It then keeps its `Option`.
    """
    return _declarations(cast(type, options))


@cache
def _declarations(options: type) -> tuple[Declaration, ...]:
    defaults = {field.name: field.default for field in fields(options)}
    found: dict[str, Declaration] = {}
    for group in options.__mro__:
        heading = vars(group).get("help_heading", "Options")
        for name, annotation in inspect.get_annotations(group).items():
            if get_origin(annotation) is Annotated and name not in found:
                kind, option = get_args(annotation)
                found[name] = Declaration(name, option, kind, defaults[name], heading)
    positional = [field.name for field in fields(options) if not field.kw_only]
    return tuple(found[name] for name in dict.fromkeys([*positional, *found]))


def flag(keyword: str) -> str:
    """The command line's spelling of a keyword: `--target-region` for `target_region`.

    A word that Python reserves ends in an underscore, so `for_` is `--for`.
    """
    return "--" + keyword.removesuffix("_").replace("_", "-")


def takes(
    options: Callable[_Keywords, _Declared],
) -> Callable[[Callable[[_Declared], _Returned]], Callable[_Keywords, _Returned]]:
    """Give a function of one `Options` object the signature of that object's fields."""
    return lambda function: _with_signature(function, cast(type[Options], options))


def method_takes(
    options: Callable[_Keywords, _Declared],
) -> Callable[
    [Callable[[_Owner, _Declared], _Returned]], Callable[Concatenate[_Owner, _Keywords], _Returned]
]:
    """The same as `takes`, for a method."""
    return lambda method: _with_signature(method, cast(type[Options], options))


def _with_signature(function: Callable[..., Any], options: type[Options]) -> Callable[..., Any]:
    own = inspect.signature(function)
    leading = list(own.parameters.values())[:-1]  # a method's self
    declared = inspect.signature(options).parameters
    parameters = [
        declared[each.name].replace(annotation=each.annotation) for each in declarations(options)
    ]
    positional = [each for each in parameters if each.kind != each.KEYWORD_ONLY]

    @wraps(function)
    def public(*arguments: Any, **keywords: Any) -> Any:
        by_position = inspect.Signature(positional).bind_partial(*arguments[len(leading) :])
        given = dict(**by_position.arguments, **keywords)
        return function(*arguments[: len(leading)], options.from_keywords(given))

    vars(public)["__signature__"] = own.replace(parameters=[*leading, *parameters])
    public.__annotations__ = {each.name: each.annotation for each in parameters}
    public.__annotations__["return"] = own.return_annotation
    public.__doc__ = f"{inspect.getdoc(function)}\n\nArgs:\n{_described(options)}"
    return public


def _described(options: type[Options]) -> str:
    indents: dict[str, Any] = {"initial_indent": " " * 4, "subsequent_indent": " " * 8}
    return "\n".join(
        fill(f"{each.name}: {each.option.help}", 96, **indents) for each in declarations(options)
    )


def _checked(declaration: Declaration, value: Any) -> Any:
    """Refuse a value that the option does not take. A NumPy integer becomes a plain one."""
    name, option, kind = flag(declaration.name), declaration.option, declaration.kind
    if option.choices:
        require_choice(name, value, tuple(option.choices))
    if kind is bool and not isinstance(value, bool):
        raise PsynormError(
            f"{declaration.name} cannot be {value!r}. Use true or false, without quotes."
        )
    is_path = declaration.annotation in (PathLike, PathLike | None)
    if is_path and not isinstance(value, str | os.PathLike):
        raise PsynormError(f"{name} cannot be {value!r}. Give one name or path, in quotes.")
    if kind in (int, float) and not _is_number_within(value, kind, option.within):
        raise PsynormError(f"{name} cannot be {value!r}. Use {_numbers(kind, option.within)}.")
    return int(value) if kind is int else value


def _is_number_within(value: Any, kind: type, limits: Limits | None) -> bool:
    least, most = limits or (-inf, None)
    is_number = isinstance(value, Integral if kind is int else Real) and not isinstance(value, bool)
    return is_number and least <= value <= (inf if most is None else most)


def _numbers(kind: type, limits: Limits | None) -> str:
    """Say which numbers an option takes, as in "a whole number from 1 to 200"."""
    number = "a whole number" if kind is int else "a number"
    if limits is None:
        return number
    least, most = limits
    return f"{number}, {least} or more" if most is None else f"{number} from {least} to {most:,}"
