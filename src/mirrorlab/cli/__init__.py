"""The `mirrorlab` command. Each subcommand imports what it needs only when it runs."""

import io
import sys
from typing import Any

import typer
from typer.core import TyperGroup

from mirrorlab.cli.check.command import CONTEXT, check
from mirrorlab.cli.compare.compare import compare
from mirrorlab.cli.init import init
from mirrorlab.cli.trace import trace
from mirrorlab.cli.verify import verify


class Commands(TyperGroup):
    def main(self, *arguments: Any, **options: Any) -> Any:
        """Bad input ends any command with one line, and the status 2."""
        # Windows would write redirected output in a code page that has no η.
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        try:
            return super().main(*arguments, **options)
        except (ValueError, OSError) as error:
            typer.echo(f"Error: {' '.join(str(error).splitlines())}", err=True)
            sys.exit(2)


app = typer.Typer(
    cls=Commands,
    help="Gradient descent on x = q(u) imitates mirror descent on x. Measured, claim by claim.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode="markdown",
)
for _command in (compare, check, trace, verify, init):
    app.command(context_settings=CONTEXT if _command is check else None)(_command)
