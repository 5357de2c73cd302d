"""Published messages as single lines for a terminal."""

from datetime import datetime
from typing import Any

import click
import msgspec

from tuyere_daemon.rejection import Rejection
from tuyere_daemon.standing import estimates
from tuyere_models.advice.recommendation import Recommendation
from tuyere_models.prediction import Estimate, Prediction


def describe(message: dict[str, Any]) -> str:
    """Raises msgspec.ValidationError if it is none of Tuyere's outputs."""
    if "verdict" in message:
        night = msgspec.convert(message, Recommendation)
        return click.style(_printable(f"{_heading(night)}  {'ADVICE':<10}  {night.reason}"), bold=True)
    if "offset" in message:
        refused = msgspec.convert(message, Rejection)
        where = f"{refused.topic} partition {refused.partition} offset {refused.offset}"
        return click.style(_printable(f"REJECTED  {where}: {refused.reason}"), fg="red")
    return _prediction(msgspec.convert(message, Prediction))


def _prediction(prediction: Prediction) -> str:
    gur, measured = prediction.gur, prediction.measured.gur
    parts = [
        _heading(prediction),
        f"{prediction.state.replace('_', ' '):<10}",
        f"GUR {'  - ' if measured is None else f'{measured:.1f}'} %",
        *(f"+{hours}h {_figure(each, '.1f')}" for hours, each in enumerate((gur.one, gur.two, gur.three), 1)),
        *([f"P {_figure(prediction.phosphorus, '.3f')}"] if prediction.phosphorus else []),
        *(f"{tag} {_figure(each, '.4g')}" for tag, each in prediction.lab.items()),
    ]
    return _printable("  ".join(parts)) + click.style(_printable(_doubts(prediction)), fg="yellow")


def _doubts(prediction: Prediction) -> str:
    doubted: dict[str, dict[str, None]] = {}
    for target, each in estimates(prediction).items():
        if each.status != "good":
            name = target if target in prediction.lab else "P" if target == "phosphorus" else "GUR"
            doubted.setdefault(f"{each.status}: {each.reason}", {})[name] = None
    return "".join(f"  [{', '.join(names)} {why}]" for why, names in doubted.items())


def _heading(message: Prediction | Recommendation) -> str:
    return f"{datetime.fromisoformat(message.time).isoformat(' ', 'minutes')}  {message.furnace}"


def _figure(estimate: Estimate, style: str) -> str:
    if estimate.value is None:
        return "-"
    return f"{estimate.value:{style}} ({estimate.lower:{style}}-{estimate.upper:{style}})"


def _printable(text: str) -> str:
    """Text from a topic must not move the cursor or start a line."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
