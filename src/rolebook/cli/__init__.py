"""The `rolebook` command. Each command imports what it needs, so that all start quickly."""

import io
import sys
import warnings
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option
from typer.core import TyperCommand

from helpers import __version__
from helpers.errors import BuildFailed, RolebookError
from helpers.io import progress
from helpers.io.paths import check_writable
from rolebook.cli import book, evaluation, link_scoring, scoring, spaces, study, texts, workbench

__all__ = ["main"]


class _Command(TyperCommand):
    """The checks that every command makes before it starts."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        # Click keeps the last value of a repeated option, and would say nothing of the others.
        _, _, order = self.make_parser(ctx).parse_args(args=list(args))
        for option, count in Counter(order).items():
            if count > 1 and not option.multiple and not getattr(option, "is_flag", False):
                message = f"{option.opts[0]} takes one value, so only the last of {count} is used."
                warnings.warn(message, stacklevel=1)
        return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        if out := ctx.params.get("out") or ctx.params.get("folder"):
            check_writable(Path(out))
        return super().invoke(ctx)


app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for commands in (scoring, workbench, evaluation, texts, link_scoring, study, spaces, book):
    for command in commands.app.registered_commands:
        command.cls = _Command
    app.add_typer(commands.app)


@app.callback(invoke_without_command=True)
def _start(
    context: typer.Context,
    version: Annotated[bool, Option("--version", help="Show the version and exit.")] = False,
) -> None:
    """Score thematic fit, find implicit arguments, and run the book that teaches both."""
    if version or context.invoked_subcommand is None:
        print(f"rolebook {__version__}" if version else context.get_help())
        raise typer.Exit


def main(arguments: list[str] | None = None) -> int:
    """Run a command and return its exit status: 2 for bad input, 1 for a book that fails."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A redirected table must read back, and Windows would write it in a local code page.
        sys.stdout.reconfigure(encoding="utf-8", errors=sys.stdout.errors)
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: print(
            f"Warning: {message}", file=sys.stderr
        )
        shown = progress.SHOWN.set(True)
        try:
            app(arguments, prog_name="rolebook")
        except SystemExit as done:
            return int(done.code or 0)
        except OSError as error:
            cause = f"{error.filename}: {error.strerror}." if error.filename else error
            print(f"Error: {cause}", file=sys.stderr)
            return 2
        except (RolebookError, BuildFailed) as error:
            print(f"Error: {error}", file=sys.stderr)
            return 1 if isinstance(error, BuildFailed) else 2
        finally:
            progress.SHOWN.reset(shown)
    return 0
