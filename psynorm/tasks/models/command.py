"""psynorm models"""

import click

import psynorm
from psynorm.core.commands import REFUSED


@click.command("models")
@click.option("--preset", metavar="NAME", help="Only this preset: chinese, starter or english.")
@click.option("--download", is_flag=True, help="Fetch the preset's models (default: chinese).")
@click.option("--verify", is_flag=True, help="Check the models against published values.")
@click.option("--device", metavar="NAME", default="auto", help="For --verify.")
def command(preset: str | None, download: bool, verify: bool, device: str) -> int:
    """List the presets' models, download them, or check their numbers.

    \b
    Example:
      psynorm models --preset chinese --download --verify
    """
    for model in psynorm.list_models(preset, download).itertuples():
        state = "on this machine" if model.present else "not downloaded"
        click.echo(f"{model.preset:9}{model.part:14}{model.model:36}{state}")
    if not verify:
        return 0
    click.echo()
    checks = psynorm.verify_models(preset, device)
    for check in checks.itertuples():
        about = f"{check.column} of {check.text}, from {check.source}"
        click.echo(f"{check.preset:9}{check.status:9}{about}: {check.found}")
    return REFUSED if (checks["status"] == "FAILED").any() else 0
