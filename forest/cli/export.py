"""Write the playground as a static site that needs no Python server."""

import argparse
import shlex
import subprocess
import sys
from functools import partial
from pathlib import Path

from forest.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "output_directory", type=Path, metavar="DIRECTORY", help="a new or empty directory, or an earlier export"
    )
    parser.add_argument("--lessons", type=Path, metavar="DIRECTORY", help="add the lessons in this directory")
    parser.add_argument("--data", type=Path, metavar="DIRECTORY", help="publish the tables in this directory")
    parser.add_argument(
        "--prepare",
        action="append",
        default=[],
        metavar="LINK",
        help="also show this plot while Python starts, such as 'dataset=spiral&trees=5'; may be repeated",
    )


def run_command(options: argparse.Namespace) -> None:
    from forest.cli.tables import publish_tables
    from forest.export.site import export_site

    tables, report_progress = publish_tables(options.data), partial(print, flush=True)
    try:
        size = export_site(options.output_directory, options.lessons, options.prepare, report_progress, tables)
    except OSError as error:
        raise InputError(f"The export failed: {error}") from None
    print(f"Wrote {options.output_directory} ({size / 1e6:.0f} MB). Copy it to any static host, or try it here:")
    command = ["python", "-m", "http.server", "--bind", "127.0.0.1", "--directory", str(options.output_directory)]
    print(" ", subprocess.list2cmdline(command) if sys.platform == "win32" else shlex.join(command))
