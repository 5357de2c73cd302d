"""The tests that a gain must pass before it is advised."""

from tuyere_models.advice.outlook import Outlook
from tuyere_models.advice.recommendation import Gain
from tuyere_models.advice.track_record import TrackRecord

_FORWARD_SCORE = 2.5  # standard errors; a model serves many nights, so one false pass is many false moves


def doubt(outlook: Outlook, gain: Gain) -> str | None:
    """Why a change, for better or worse, is not to be believed."""
    layout = outlook.layout
    if not outlook.advisor.evidence.tested:
        return "the history is too short, or its controls too steady, to test the model on unseen days"
    if not outlook.advisor.evidence.forward_score >= _FORWARD_SCORE:
        return f"on days that the model was not fitted to, moves of the controls did not foretell {layout.label}"
    if gain.lower <= 0 <= gain.upper:
        return f"the expected change in {layout.label}, {layout.amount(abs(gain.value))}, cannot be told from none"
    return None


def objection(outlook: Outlook, gain: Gain, record: TrackRecord) -> str | None:
    """Why a move with this gain is not to be advised."""
    layout, settings = outlook.layout, outlook.furnace.advice
    if record.failing:
        return (
            f"the last {record.moves} advised moves that were made did not pay: they promised "
            f"{layout.amount(record.promised)} in all and brought {layout.amount(record.realised)}"
        )
    if cause := doubt(outlook, gain):
        return cause
    if gain.value < (settings.least_gur_gain if layout.objective == "gur" else settings.least_phosphorus_gain):
        return f"no settings within the limits improve {layout.label} by enough to be worth a move"
    return None
