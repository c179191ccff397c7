"""Make a click command from a command's declared options."""

from collections.abc import Callable, Collection
from dataclasses import MISSING
from typing import Any

import click

from psynorm.core.options import Argument, Declaration, Options, declarations, flag

REFUSED = 2  # the exit status when any input was refused


class SectionedCommand(click.Command):
    """Lists its options in `--help` under the headings of their groups."""

    headings: dict[str, str]  # by the name of the option

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {"Options": []}
        for parameter in self.get_params(ctx):
            if isinstance(parameter, click.Option) and (row := parameter.get_help_record(ctx)):
                heading = self.headings.get(str(parameter.name), "Options")
                sections.setdefault(heading, []).append(row)
        for heading, rows in sections.items():
            with formatter.section(heading):
                formatter.write_dl(rows)


def command(
    options: type[Options],
    *,
    hidden: Collection[str] = (),
    cls: type[SectionedCommand] = SectionedCommand,
) -> Callable[[Callable[..., int | None]], click.Command]:
    """Turn a function that calls psynorm and prints into a command. Its docstring is the help.

    The function gets only the options that were typed, as keywords, so that the others can come
    from a config file or from their defaults. It may return an exit status. The options named in
    `hidden` are accepted, but left out of the help.
    """

    def build(function: Callable[..., int | None]) -> click.Command:
        def run(**values: Any) -> int | None:
            return function(**{k: v for k, v in values.items() if v is not None and v != ()})

        parameters = [
            _parameter(each, each.name in hidden)
            for each in declarations(options)
            if not each.option.python_only
        ]
        name = function.__name__.replace("_", "-")
        made = cls(name, callback=run, params=parameters, help=function.__doc__)
        made.headings = {each.name: each.heading for each in declarations(options)}
        return made

    return build


def _parameter(declaration: Declaration, hidden: bool) -> click.Parameter:
    name, option, default = declaration.name, declaration.option, declaration.default
    required = default is MISSING
    if isinstance(option, Argument):
        count = -1 if option.repeats else 1
        return click.Argument([name], metavar=option.metavar, nargs=count, required=required)
    spellings = [*filter(None, [option.short]), flag(name), name]
    if declaration.kind is bool:
        return click.Option(spellings, is_flag=True, default=None, help=option.help, hidden=hidden)
    sentences = [option.help]
    if default is not MISSING and default not in (None, (), ""):
        sentences.append(f"Default: {default}.")
    if option.repeats:
        sentences.append("May be repeated.")
    return click.Option(
        spellings,
        metavar=option.metavar or "|".join(option.choices),
        type=declaration.kind,
        multiple=option.repeats,
        required=required,
        help=" ".join(sentences),
        hidden=hidden,
    )
