"""The JSON API. It only reads, and from the store, so that every worker gives the same answers."""

import re
from collections.abc import Callable
from importlib.metadata import version

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler

from tuyere_daemon.commands.options import parse_date
from tuyere_daemon.console.history import TABLES, Stretch
from tuyere_daemon.console.summaries import detail, summary
from tuyere_daemon.context import Context
from tuyere_daemon.reader import Reader, StoreUnavailableError
from tuyere_daemon.sensors import live_model
from tuyere_daemon.spreadsheet import csv_text
from tuyere_daemon.standing import standings
from tuyere_daemon.store import archive, states
from tuyere_models.advice.what_if import what_if
from tuyere_plant.clock import HOUR
from tuyere_plant.errors import InputError
from tuyere_plant.furnace import Furnace
from tuyere_plant.native import YEARS, quoted

USUAL_HOURS, MOST_HOURS = 48, 366 * 24
STORE_TIMEOUT_S = 15.0


def _json(content: object, status: int = 200) -> web.Response:
    return web.Response(body=msgspec.json.encode(content), status=status, content_type="application/json")


@web.middleware
async def errors_as_json(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except InputError as error:
        return _json({"error": str(error)}, 400)
    except StoreUnavailableError as error:
        return _json({"error": str(error)}, 503)
    except web.HTTPClientError as error:
        return _json({"error": error.text}, error.status)


class Api:
    def __init__(self, context: Context) -> None:
        self._context, self._store = context, context.store
        self._read, self._version = Reader(3, STORE_TIMEOUT_S), version("tuyere")

    def routes(self) -> list[web.RouteDef]:
        table = f"/api/furnaces/{{furnace}}/{{table:{'|'.join(TABLES)}}}"
        return [
            web.get("/api/furnaces", self._overview),
            web.get("/api/furnaces/{furnace}", self._in_thread(self._detail)),
            web.get("/api/furnaces/{furnace}/what-if", self._in_thread(self._what_if)),
            web.get(table, self._in_thread(self._table)),
            web.get(f"{table}.csv", self._in_thread(self._export)),
        ]

    async def _overview(self, _: web.Request) -> web.Response:
        found = await self._read(standings, self._store, self._context.furnaces)
        furnaces = [summary(standing) for standing in found.values()]
        return _json({"version": self._version, "trouble": self._context.health.unready(), "furnaces": furnaces})

    def _in_thread(self, answer: Callable[[web.Request, Furnace], web.Response]) -> Handler:
        async def handle(request: web.Request) -> web.Response:
            name = request.match_info["furnace"]
            if name not in self._context.furnaces:
                raise web.HTTPNotFound(text=f"there is no furnace {quoted(name)}")
            return await self._read(answer, request, self._context.furnaces[name])

        return handle

    def _detail(self, _: web.Request, furnace: Furnace) -> web.Response:
        return _json(detail(self._store, standings(self._store, {furnace.id: furnace})[furnace.id]))

    def _what_if(self, request: web.Request, furnace: Furnace) -> web.Response:
        proposed = {}
        for name, text in request.query.items():
            if name in proposed:
                raise InputError(f"{quoted(name)} is given twice")
            try:
                proposed[name] = float(text)
            except ValueError:
                raise InputError(f"{quoted(name)} must be a number, not {quoted(text)}") from None
        model = live_model(self._store, furnace, states.furnace_states(self._store)[furnace.id])
        if (hour := archive.latest_hour(self._store, furnace)) is None:
            raise InputError("cannot evaluate settings: no hour has closed yet")
        return _json(what_if(furnace, model.advisor if model else None, hour, proposed))

    def _table(self, request: web.Request, furnace: Furnace) -> web.Response:
        return _json(TABLES[request.match_info["table"]].read(self._stretch(request, furnace)))

    def _export(self, request: web.Request, furnace: Furnace) -> web.Response:
        name = request.match_info["table"]
        text = csv_text(TABLES[name].rows(TABLES[name].read(self._stretch(request, furnace))))
        file_name = re.sub(r"[^\w.-]", "_", f"{furnace.id}-{name}.csv", flags=re.ASCII)
        headers = {
            "Content-Type": "text/csv; charset=utf-8",
            "Content-Disposition": f"attachment; filename={file_name}",
        }
        return web.Response(body=text.encode("utf-8-sig"), headers=headers)  # Excel needs the mark to read UTF-8

    def _stretch(self, request: web.Request, furnace: Furnace) -> Stretch:
        """Without `until`, it counts back from the last closed hour, and takes in any assays since."""
        if unknown := request.query.keys() - {"hours", "until"}:
            raise InputError(f"unknown parameter {quoted(min(unknown))}; there are hours and until")
        hours = request.query.get("hours", str(USUAL_HOURS))
        if not re.fullmatch(r"[0-9]{1,4}", hours) or not 1 <= int(hours) <= MOST_HOURS:
            raise InputError(f"hours must be a whole number from 1 to {MOST_HOURS}")
        if text := request.query.get("until"):
            end = until = parse_date(text, furnace.zone)
            if not text[:4].isdecimal() or int(text[:4]) not in YEARS:
                raise InputError(f"until must be in the years {YEARS[0]} to {YEARS[-1]}")
        else:
            end = states.furnace_states(self._store)[furnace.id].last_hour or 0
            until = end + 2 * HOUR
        return Stretch(self._store, furnace, end - int(hours) * HOUR + 1, until)
