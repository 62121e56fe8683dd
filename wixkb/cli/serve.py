"""`wixkb serve`."""

import secrets
from typing import Annotated

import typer

from wixkb.cli.console import KnowledgeBaseFile, say
lazy from wixkb.web import server


def serve(
    kb: KnowledgeBaseFile,
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any free port.")] = 8765,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="Where to listen.")] = "127.0.0.1",
    token: Annotated[
        str | None, typer.Option(metavar="SECRET", envvar="WIXKB_TOKEN", help="Use this token, not a new one.")
    ] = None,
    no_token: Annotated[bool, typer.Option("--no-token", help="Let in every user of this machine.")] = False,
    allow_origin: Annotated[
        list[str] | None, typer.Option(metavar="ORIGIN", help="Let this site's pages send SPARQL, with the token.")
    ] = None,
) -> None:
    """Open the workbench: draw, teach and ask in a browser. Creates KB if need be.

    Example: wixkb serve shapes.wixkb
    """
    if no_token and token is not None:
        raise typer.BadParameter("--no-token cannot go with --token or WIXKB_TOKEN.")
    if token is None and not no_token:
        token = secrets.token_hex(24)
    say("Starting the workbench...")

    def announce(address: str) -> None:
        print(address, flush=True)
        say(f"Open that address to work on {kb}. SPARQL is at /sparql. Ctrl-C stops the workbench.")

    server.serve(kb, host, port, token, announce, allow_origin or ())
