"""`gravitate scenes`."""

# ruff: noqa: UP007 (Typer 0.12 cannot read `str | None`.)

from typing import Annotated, Optional

import typer

from gravitate.cli.terminal import show_table
from gravitate.scenes import catalog


def scenes(
    name: Annotated[
        Optional[str],
        typer.Argument(metavar="[NAME]", help="The scene to print, as TOML.", show_default=False),
    ] = None,
) -> None:
    """List the built-in scenes, or print one to start from."""
    if name is None:
        show_table(["Scene", "What it shows"], catalog.descriptions().items())
    else:
        # As bytes, since TOML is UTF-8 whatever the terminal's encoding.
        typer.echo(catalog.text(name).encode(), nl=False)
