"""The `forest` command. Each subcommand imports what it needs only when it runs, so that the others start quickly."""

import argparse
import os
import sys
from collections.abc import Sequence

from forest.cli import export, fit, grade, serve
from forest.errors import InputError


def main(arguments: Sequence[str] | None = None) -> None:
    options = _build_parser().parse_args(sys.argv[1:] or ["serve", "--open"] if arguments is None else arguments)
    try:
        options.run_command(options)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has exited, as `head` does. Python would fail again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except InputError as error:
        sys.exit(f"forest: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def _build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="forest", description="See how a random forest works. With no command: serve, and open a browser."
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, command in {"serve": serve, "fit": fit, "export": export, "grade": grade}.items():
        subparser = commands.add_parser(name, help=command.__doc__, description=command.__doc__)
        command.add_arguments(subparser)
        subparser.set_defaults(run_command=command.run_command)
    return parser
