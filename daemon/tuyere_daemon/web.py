"""The daemon's HTTP server: probes, metrics and the console."""

import os
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path

import structlog
from aiohttp import web
from aiohttp.typedefs import Handler

from tuyere_daemon.console import api, pages
from tuyere_daemon.console.access import CLOSED, Gate, is_loopback
from tuyere_daemon.context import Context
from tuyere_daemon.metrics import Metrics
from tuyere_plant.errors import InputError

SHORTEST_TOKEN = 16
_EXPOSITION = "text/plain; version=0.0.4; charset=utf-8"

log = structlog.get_logger()


def read_token() -> str | None:
    token, path = os.environ.get("TUYERE_TOKEN") or None, os.environ.get("TUYERE_TOKEN_FILE")
    if path:
        try:
            token = Path(path).read_text(encoding="utf-8-sig", errors="replace").strip()
        except OSError as error:
            raise InputError(f"cannot read TUYERE_TOKEN_FILE, {path}: {error.strerror}") from error
    if token is not None and not (len(token) >= SHORTEST_TOKEN and all("!" <= letter <= "~" for letter in token)):
        raise InputError(
            f"the token must be at least {SHORTEST_TOKEN} ASCII characters with no spaces; "
            "`openssl rand -hex 24` makes one"
        )
    return token


def application(context: Context, gate: Gate) -> web.Application:
    metrics = Metrics(context)

    def probe(check: Callable[[], list[str]]) -> Handler:
        async def answer(request: web.Request) -> web.Response:
            trouble = check()
            # The reasons name brokers and databases, which is more than a stranger needs.
            lines = (trouble if gate.admits(request) else ["failing"]) if trouble else ["ok"]
            return web.Response(text="\n".join(lines) + "\n", status=503 if trouble else 200)

        return answer

    async def scrape(_: web.Request) -> web.Response:
        return web.Response(body=await metrics.scrape(), headers={"Content-Type": _EXPOSITION})

    app = web.Application(middlewares=[api.errors_as_json, gate.middleware()], client_max_size=4096)
    app.on_response_prepare.append(pages.add_headers)
    app.add_routes(
        [
            web.get("/healthz", probe(context.health.unhealthy)),
            web.get("/readyz", probe(context.health.unready)),
            web.get("/metrics", scrape),
            web.post("/sign-in", gate.sign_in),
            *pages.routes(),
            *api.Api(context).routes(),
        ]
    )
    return app


@asynccontextmanager
async def serve_http(context: Context, listen: str) -> AsyncIterator[str]:
    """Yields the server's URL."""
    host, _, port = listen.rpartition(":")
    if not host or not port.isdecimal() or int(port) > 65535:
        raise InputError("--listen must be HOST:PORT, such as 127.0.0.1:9410")
    gate = Gate(read_token(), is_loopback(host))
    if gate.is_closed:
        log.error(CLOSED, listen=listen)
    runner = web.AppRunner(application(context, gate), access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host.strip("[]"), int(port)).start()
        except OSError as error:
            raise InputError(f"cannot listen on {listen}: {error.strerror}; choose another with --listen") from error
        yield f"http://{host}:{runner.addresses[0][1]}"
    finally:
        await runner.cleanup()
