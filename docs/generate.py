"""Write docs/columns.md and docs/commands.md from the code. A test checks that they are current."""

from pathlib import Path

import click

from psynorm.cli import COMMANDS, cli
from psynorm.core.columns import PLACES
from psynorm.measures import all_measures

NOTICE = "<!-- Made by docs/generate.py. Edit the code, and run that. -->"


def columns_page():
    lines = [
        NOTICE,
        "# Columns\n",
        "`M` is a model's label, and `U` the unit: `bits`, `nats` or `log10`. Missing is empty,",
        "never 0. [What the numbers mean](measures.md) has the formulas.\n",
        "| Column | Tables and places | Unit | Meaning | Source |",
        "|---|---|---|---|---|",
    ]
    for measure in all_measures():
        meaning = measure.meaning.replace("|", "\\|")
        meaning += f" (`--add {measure.added_by}`)" if measure.added_by else ""
        cells = [f"`{measure.pattern.name}`", ", ".join(measure.fills), measure.unit, meaning]
        lines.append(f"| {' | '.join([*cells, measure.credit])} |")
    lines += [
        "\nWith a target, `sentences` also has each measure's values at the places that are listed",
        "for it. The place comes first in the name, as in `target_zipf`.\n",
        "| Prefix | Meaning |",
        "|---|---|",
        *(f"| `{prefix}_` | {meaning} |" for prefix, meaning in PLACES.items()),
        "\n`--spillover N` adds `prev1_` to `prevN_` columns of surprisal, frequency and length to",
        "`words` and `regions`, as in `prev1_zipf`.",
        "\n`--norms` adds its own columns to `words` and to the target. `words` and `regions` also",
        "repeat your item and condition columns, with `_user` after a name that is one of ours.",
        "In `sentences` your columns keep their names, and ours takes `_psynorm` if they clash.",
    ]
    return "\n".join(lines) + "\n"


def commands_page():
    lines = [
        NOTICE,
        "# Commands\n",
        "Each option is a Python keyword of the same name: `--target-region` is `target_region`.",
        "The exit status is 0 if the output was written, and 2 if anything was refused.",
    ]
    root = click.Context(cli, info_name="psynorm", terminal_width=100, **cli.context_settings)
    for name in COMMANDS:
        command = cli.get_command(root, name)
        text = command.get_help(click.Context(command, info_name=name, parent=root))
        lines.append(f"\n## {name}\n\n```text\n{text}\n```")
    return "\n".join(lines) + "\n"


PAGES = {"columns.md": columns_page, "commands.md": commands_page}

if __name__ == "__main__":
    for name, page in PAGES.items():
        Path(__file__).with_name(name).write_text(page(), encoding="utf-8", newline="\n")
