"""The daemon's HTTP server."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from tuyere_daemon.context import Context
from tuyere_plant.errors import InputError


def _verdict(trouble: list[str]) -> web.Response:
    return web.Response(text="\n".join(trouble or ["ok"]) + "\n", status=503 if trouble else 200)


@asynccontextmanager
async def serve_http(context: Context, listen: str) -> AsyncIterator[str]:
    """Yields the server's URL."""

    async def healthz(_: web.Request) -> web.Response:
        return _verdict(context.health.unhealthy())

    async def readyz(_: web.Request) -> web.Response:
        return _verdict(context.health.unready())

    async def metrics(_: web.Request) -> web.Response:
        return web.Response(body=generate_latest(), headers={"Content-Type": CONTENT_TYPE_LATEST})

    host, _, port = listen.rpartition(":")
    if not host or not port.isdecimal() or int(port) > 65535:
        raise InputError("--listen must be HOST:PORT, such as 127.0.0.1:9410")
    app = web.Application()
    app.add_routes([web.get("/healthz", healthz), web.get("/readyz", readyz), web.get("/metrics", metrics)])
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host.strip("[]"), int(port)).start()
        except OSError as error:
            raise InputError(f"cannot listen on {listen}: {error.strerror}; choose another with --listen") from error
        yield f"http://{host}:{runner.addresses[0][1]}"
    finally:
        await runner.cleanup()
