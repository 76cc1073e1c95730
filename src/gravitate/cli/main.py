"""The entry point: it lists the subcommands, and turns each failure into one line."""

from __future__ import annotations

import _thread
import os
import signal
import sys
import threading
from collections.abc import Sequence
from importlib import metadata
from typing import Annotated, NoReturn

import click
import typer

from gravitate.cli.play import play
from gravitate.cli.run import run
from gravitate.cli.scenes import scenes
from gravitate.cli.survey import survey
from gravitate.cli.terminal import say

app = typer.Typer(add_completion=False, context_settings={"help_option_names": ["-h", "--help"]})
app.command()(run)
app.command()(play)
app.command()(scenes)
app.command()(survey)

_BAD_INPUT, _INTERRUPTED = 1, 130


@app.callback(invoke_without_command=True)
def _start(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Gravitate: a gravity engine for games."""
    if version:
        print(f"gravitate {metadata.version('gravitate')}")
        raise typer.Exit()
    if context.invoked_subcommand is None:
        click.echo(context.get_help())


def execute(arguments: Sequence[str]) -> int:
    """Run a command line, and return its exit status.

    A subcommand reports bad input by raising ValueError, TypeError or OSError.
    """
    command = typer.main.get_command(app)
    try:
        with command.make_context("gravitate", list(arguments)) as context:
            command.invoke(context)
        sys.stdout.flush()
    except click.exceptions.Exit as done:
        return done.exit_code
    except click.ClickException as error:
        return _failed(error.format_message(), error.exit_code)
    except BrokenPipeError:  # Whatever read the output, such as head, has had enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _BAD_INPUT
    except OSError as error:
        reason = (error.strerror or str(error)).rstrip()
        return _failed(f"{error.filename}: {reason}." if error.filename else reason)
    except (ValueError, TypeError) as error:
        return _failed(str(error))
    except MemoryError:
        return _failed("There is not enough memory for this run.")
    except KeyboardInterrupt as interruption:
        return _failed(str(interruption) or "Stopped.", _INTERRUPTED)
    return 0


def _failed(message: str, status: int = _BAD_INPUT) -> int:
    say(f"gravitate: {message}")
    return status


def _insist(ignored: sys.UnraisableHookArgs) -> None:
    """Repeat a Ctrl-C that came where Python drops exceptions, as in the compiler's callbacks."""
    if ignored.exc_type is KeyboardInterrupt:
        threading.Timer(0.01, _thread.interrupt_main).start()
    else:
        sys.__unraisablehook__(ignored)


def main() -> NoReturn:
    # Being told to end is handled as Ctrl-C is, so that no unfinished file stays behind.
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.unraisablehook = _insist
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[attr-defined]
    sys.exit(execute(sys.argv[1:]))
