from typing import Any


def describe(message: dict[str, Any]) -> str:
    return str(message)[:150]
