"""JSON Schemas and an AsyncAPI document, made from the message types: `python -m tuyere_daemon.schemas FOLDER`."""

import sys
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from tuyere_daemon.rejection import Rejection
from tuyere_models.advice.recommendation import Recommendation
from tuyere_models.prediction import Prediction
from tuyere_plant.native import MAX_VALUES

Json = dict[str, Any]


class Reading(Struct):
    """Any subset of a furnace's tags at one time, in their own units. A null says that a tag has no usable value."""

    furnace: str
    time: str
    values: Annotated[dict[str, float | None], Meta(min_length=1, max_length=MAX_VALUES)]


TOPICS: dict[str, type[Struct]] = {
    "readings": Reading,
    "predictions": Prediction,
    "recommendations": Recommendation,
    "rejected": Rejection,
}


def _definitions(kinds: list[type[Struct]], reference: str) -> dict[str, Json]:
    definitions: dict[str, Json] = msgspec.json.schema_components(kinds, ref_template=reference)[1]
    for kind in kinds:
        message = definitions[kind.__name__]
        message["required"] = list(message["properties"])  # a default in the type is still always written
        for name in message["properties"].keys() & {"time", "expires"}:
            message["properties"][name]["format"] = "date-time"
    return definitions


def json_schema(kind: type[Struct]) -> Json:
    definitions = _definitions([kind], "#/$defs/{name}")
    message = {"$schema": "https://json-schema.org/draft/2020-12/schema", **definitions.pop(kind.__name__)}
    return message | ({"$defs": definitions} if definitions else {})


def asyncapi() -> Json:
    about = "After a crash an output may be sent twice, byte for byte, with the same id. None is lost."
    return {
        "asyncapi": "3.0.0",
        "info": {"title": "Tuyere", "version": version("tuyere"), "description": about},
        "defaultContentType": "application/json",
        "servers": {"kafka": {"host": "127.0.0.1:9092", "protocol": "kafka"}},
        "channels": {topic: _channel(topic, kind) for topic, kind in TOPICS.items()},
        "operations": {
            topic: {"action": "receive" if kind is Reading else "send", "channel": {"$ref": f"#/channels/{topic}"}}
            for topic, kind in TOPICS.items()
        },
        "components": {"schemas": _definitions(list(TOPICS.values()), "#/components/schemas/{name}")},
    }


def _channel(topic: str, kind: type[Struct]) -> Json:
    message: Json = {"name": kind.__name__, "payload": {"$ref": f"#/components/schemas/{kind.__name__}"}}
    if "furnace" in kind.__struct_fields__:
        message["bindings"] = {"kafka": {"key": {"type": "string", "description": "The furnace's id."}}}
    return {
        "address": f"{{prefix}}.{topic}",
        "parameters": {"prefix": {"default": "tuyere", "description": "--topic-prefix"}},
        "messages": {kind.__name__: message},
    }


def documents() -> dict[str, bytes]:
    """By file name."""
    found = {f"{topic}.schema.json": json_schema(kind) for topic, kind in TOPICS.items()}
    found["asyncapi.json"] = asyncapi()
    return {name: msgspec.json.format(msgspec.json.encode(document)) + b"\n" for name, document in found.items()}


if __name__ == "__main__":
    for file_name, text in documents().items():
        (Path(sys.argv[1]) / file_name).write_bytes(text)
