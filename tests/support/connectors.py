"""A small furnace, and its readings as each connector would send them."""

import json
from datetime import UTC, datetime

TAGS = """
[tags]
BV = { signal = "blast_volume" }
CO = { signal = "top_gas_co" }
CO2 = { signal = "top_gas_co2" }
"""
START = 1_741_798_800  # 18:00 in Berlin on 12 March 2025


def furnace_text(sections="", *, name="bf2", tags=""):
    return f'id = "{name}"\ntimezone = "Europe/Berlin"\n{sections}\n{TAGS}{tags}\n'


def telegraf(second, tag, value, good=True, **tags):
    fields = {tag: value, "Quality": "The operation succeeded. StatusGood (0x0)" if good else "Lost (0x80310000)"}
    return json.dumps({"name": "opcua", "tags": tags, "fields": fields, "timestamp": second}).encode()


def line_protocol(second, tag, value, good=True):
    quality = "OK (0x0)" if good else "StatusBadSensorFailure (0x808C0000)"
    return rf'opcua,id=ns\=3;s\={tag} {tag}={value},Quality="{quality}" {second}000000000'.encode()


def kepware(second, tag, value, good=True):
    entry = {"id": tag, "v": value, "q": good, "t": second * 1000}
    return json.dumps({"timestamp": second * 1000 + 400, "values": [entry]}).encode()


def opcua(second, tag, value, good=True):
    stamp = datetime.fromtimestamp(second, UTC).strftime("%Y-%m-%dT%H:%M:%S.0000000Z")
    field = {"Value": value, "SourceTimestamp": stamp} | ({} if good else {"Status": {"Code": 0x808C0000}})
    frame = {"MessageType": "ua-deltaframe", "Payload": {tag: field}}
    return json.dumps({"MessageType": "ua-data", "Messages": [frame]}).encode()


WRITERS = {
    "telegraf": ("telegraf", telegraf),
    "lines": ("telegraf", line_protocol),
    "kepware": ("kepware", kepware),
    "opcua": ("opcua", opcua),
}
"""Each with the `format` that reads it."""
