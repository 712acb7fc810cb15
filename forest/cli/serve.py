"""Serve the playground."""

import argparse
import os
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", help="the address to listen on (default: this machine only)")
    parser.add_argument("--port", type=int, default=os.environ.get("PORT") or "8000", help="default: $PORT, or 8000")
    parser.add_argument("--share", action="store_true", help="let the local network in, and show a QR code for it")
    parser.add_argument("--workers", type=int, help="processes (default: one per available core, from 2 to 8)")
    parser.add_argument("--open", action="store_true", help="open the page in a browser")
    parser.add_argument("--lessons", type=Path, metavar="DIRECTORY", help="add the lessons in this directory")
    parser.add_argument("--data", type=Path, metavar="DIRECTORY", help="publish the tables in this directory")
    parser.set_defaults(**read_directory_variables())


def read_directory_variables() -> dict[str, Path | None]:
    """$FOREST_LESSONS and $FOREST_DATA, which stand for --lessons and --data where there is no command line."""
    values = {name: os.environ.get(f"FOREST_{name.upper()}") for name in ("lessons", "data")}
    return {name: Path(value) if value else None for name, value in values.items()}


def run_command(options: argparse.Namespace) -> None:
    import threading
    import webbrowser

    from forest.cli.tables import publish_tables
    from forest.server import wsgi
    from forest.server.app import create_app
    from forest.server.resources import count_default_workers

    host = options.host or ("0.0.0.0" if options.share else "127.0.0.1")
    listener = wsgi.open_listener(host, options.port)
    port = listener.getsockname()[1]
    url = _format_url({"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host), port)
    message, lan_share = f"Forest Playground is at {url} (Ctrl+C stops it)", None
    if options.share:
        from colorama import just_fix_windows_console

        from forest.server import lan

        just_fix_windows_console()  # the classic console would print the QR code's ANSI escapes as text
        address, *other_addresses = lan.list_lan_addresses(host)
        lan_share = lan.make_lan_share(_format_url(address, port))
        message += "\n\n" + lan.format_invitation(lan_share.url, other_addresses)
    worker_count = (options.workers or count_default_workers()) if wsgi.CAN_FORK else 1
    app = create_app(
        options.lessons, lan_share=lan_share, worker_count=worker_count, tables=publish_tables(options.data)
    )
    print(message, flush=True)
    if options.open:
        # After a delay, so that the server has forked its workers before a second thread gets busy.
        threading.Timer(0.5, webbrowser.open, [url]).start()
    wsgi.run_server(app, listener, worker_count)


def _format_url(host: str, port: int) -> str:
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/"
