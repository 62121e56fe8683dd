"""`wixkb serve`."""

from typing import Annotated

import typer

from wixkb.cli.console import KnowledgeBaseFile, say


def serve(
    kb: KnowledgeBaseFile,
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any free port.")] = 8765,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Where to listen. Beyond this machine, --token is required.")
    ] = "127.0.0.1",
    token: Annotated[
        str | None, typer.Option(metavar="SECRET", envvar="WIXKB_TOKEN", help="Answer only those who know this.")
    ] = None,
) -> None:
    """Open the workbench: draw, teach and ask in a browser. Creates KB if need be.

    Example: wixkb serve shapes.wixkb
    """
    say("Starting the workbench...")
    from wixkb.web import server

    def announce(address: str) -> None:
        print(address, flush=True)
        say(f"Open that address to work on {kb}. SPARQL is at /sparql. Ctrl-C stops the workbench.")

    server.serve(kb, host, port, token, announce)
