"""`samewho serve`."""

from contextlib import nullcontext, suppress
from typing import Annotated

import typer

from samewho.cli.browse import StorePath
from samewho.cli.corrections import Author
from samewho.core import SamewhoError


def serve(
    store: StorePath,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 8471,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    token: Annotated[
        str | None,
        typer.Option(envvar="SAMEWHO_TOKEN", help="What visitors must give. [default: a new one each time]"),
    ] = None,
    author: Author = None,
    browser: Annotated[bool, typer.Option(help="Open the address in your browser, if there is one.")] = True,
) -> None:
    """Read, check and correct a store in your browser."""
    try:
        from samewho.web.browser import has_browser, opened_in_browser
        from samewho.web.explorer import Explorer
        from samewho.web.server import Server
    except ModuleNotFoundError as error:
        raise SamewhoError(f"the explorer needs the package {error.name}; run: pip install 'samewho[web]'") from error
    explorer = Explorer(store, author)
    with explorer.reading() as opened:
        if not len(opened.documents):
            typer.echo(
                f"samewho: {store} has no documents yet; add some with `samewho resolve INPUT -o {store}`", err=True
            )
    server = Server(explorer, host, port, token)
    if not server.local:
        warning = "anyone with this address can read and correct the store, and the connection is not encrypted"
        typer.echo(f"samewho: {warning}", err=True)
    typer.echo(f"Exploring {store}. Open this address, and press Ctrl-C to stop.", err=True)
    typer.echo(server.url)
    with suppress(KeyboardInterrupt), opened_in_browser(server.url) if browser and has_browser() else nullcontext():
        server.run()
