"""Who may see the console, the API and the metrics."""

import hmac
import re
from dataclasses import dataclass, field
from ipaddress import ip_address

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from tuyere_daemon.console.pages import sign_in_page

CLOSED = "beyond loopback, the console, API and metrics need a token: set TUYERE_TOKEN or TUYERE_TOKEN_FILE"
FOREIGN_HOST = "without a token, Tuyere answers only to localhost: behind a proxy, set TUYERE_TOKEN"
_PUBLIC = {"/healthz", "/readyz", "/sign-in", "/static/console.css", "/static/icon.svg"}
_COOKIE_LIFE_S = 400 * 24 * 3600  # the most that browsers allow; a wall screen has no keyboard


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


@dataclass(frozen=True)
class Gate:
    token: str | None = field(repr=False)
    on_loopback: bool

    @property
    def is_closed(self) -> bool:
        return self.token is None and not self.on_loopback

    def admits(self, request: web.Request) -> bool:
        if self.token is None:
            # Any web page can point a name of its own at 127.0.0.1. Its requests then carry that name.
            return self.on_loopback and is_loopback(re.sub(r":\d+$", "", request.host))
        scheme, _, offered = request.headers.get("Authorization", "").partition(" ")
        name, value = self._cookie()
        return (scheme.lower() == "bearer" and _same(offered, self.token)) or _same(request.cookies.get(name), value)

    def middleware(self) -> Middleware:
        @web.middleware
        async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
            if request.path in _PUBLIC or self.admits(request):
                return await handler(request)
            if self.token is None:
                raise web.HTTPForbidden(text=CLOSED if self.is_closed else FOREIGN_HOST)
            if request.path == "/":
                return sign_in_page(refused=False)
            raise web.HTTPUnauthorized(text='send the token as "Authorization: Bearer TOKEN"')

        return guard

    async def sign_in(self, request: web.Request) -> web.Response:
        response = web.Response(status=303, headers={"Location": "."})
        if self.token is not None:
            if not _same(str((await request.post()).get("token", "")).strip(), self.token):
                return sign_in_page(refused=True)
            secure = request.headers.get("X-Forwarded-Proto") == "https"
            response.set_cookie(*self._cookie(), max_age=_COOKIE_LIFE_S, httponly=True, samesite="Lax", secure=secure)
        return response

    def _cookie(self) -> tuple[str, str]:
        """Made from the token, so every worker accepts it. Cookies ignore ports, so its name is too."""
        digest = hmac.new((self.token or "").encode(), b"tuyere console", "sha256").hexdigest()
        return f"tuyere-{digest[:8]}", digest[8:]


def _same(offered: str | None, secret: str) -> bool:
    return hmac.compare_digest((offered or "").encode(errors="replace"), secret.encode())
