"""The console's files. The chart library is plotly.js, served from the `plotly` package, which is never imported."""

import asyncio
import gzip
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from aiohttp import web

STATIC = Path(__file__).with_name("static")
_HEADERS = {
    # plotly.js writes style elements and attributes, so those alone are allowed inline.
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}


def routes() -> list[web.AbstractRouteDef]:
    return [web.get("/", _index), web.get("/plotly.js", _plotly), web.static("/static", STATIC)]


async def add_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
    if response.status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"


def sign_in_page(*, refused: bool) -> web.Response:
    page = (STATIC / "sign-in.html").read_text(encoding="utf-8")
    return web.Response(text=page.replace(" hidden", "") if refused else page, content_type="text/html", status=401)


async def _index(_: web.Request) -> web.FileResponse:
    return web.FileResponse(STATIC / "index.html")


@cache
def _packed_plotly() -> tuple[str, bytes]:
    package = distribution("plotly")
    script = Path(str(package.locate_file("plotly/package_data/plotly.min.js"))).read_bytes()
    return f'"{package.version}"', gzip.compress(script, compresslevel=3)


async def _plotly(request: web.Request) -> web.Response:
    tag, packed = await asyncio.to_thread(_packed_plotly)
    headers = {"ETag": tag, "Vary": "Accept-Encoding", "Content-Type": "text/javascript; charset=utf-8"}
    if request.headers.get("If-None-Match") == tag:
        return web.Response(status=304, headers=headers)
    if "gzip" in request.headers.get("Accept-Encoding", ""):
        return web.Response(body=packed, headers=headers | {"Content-Encoding": "gzip"})
    return web.Response(body=await asyncio.to_thread(gzip.decompress, packed), headers=headers)
