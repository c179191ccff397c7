"""psynorm models"""

from typing import Any

import click

import psynorm
from psynorm.core.commands import REFUSED, command
from psynorm.tasks.models.options import ModelsCommandOptions


@command(ModelsCommandOptions)
def models(**keywords: Any) -> int:
    """List the presets' models, download them, or check their numbers.

    \b
    Example:
      psynorm models --preset chinese --download --verify
    """
    options = ModelsCommandOptions.from_keywords(keywords)
    if options.clear_store:
        click.echo(f"Cleared the score store, and freed {psynorm.clear_store() / 1e6:,.1f} MB.")
        if not (options.download or options.verify):
            return 0
    for model in psynorm.list_models(options.preset, options.download).itertuples():
        state = "on this machine" if model.present else "not downloaded"
        click.echo(f"{model.preset:9}{model.part:14}{model.model:36}{state}")
    if not options.verify:
        return 0
    click.echo()
    checks = psynorm.verify_models(options.preset, options.device)
    for check in checks.itertuples():
        about = f"{check.column} of {check.text}, from {check.source}"
        click.echo(f"{check.preset:9}{check.status:9}{about}: {check.found}")
    return REFUSED if (checks["status"] == "FAILED").any() else 0
