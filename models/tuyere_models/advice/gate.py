"""The tests that a gain must pass before it is advised."""

from tuyere_models.advice.outlook import Outlook
from tuyere_models.advice.recommendation import Gain
from tuyere_models.advice.track_record import TrackRecord

_FORWARD_SCORE = 2.5  # standard errors; a model serves many nights, so one false pass is many false moves


def doubt(outlook: Outlook, gain: Gain | None, record: TrackRecord | None = None) -> str | None:
    """Why the gain is not to be relied on, if so."""
    layout, settings = outlook.layout, outlook.furnace.advice
    if not outlook.advisor.evidence.forward_score >= _FORWARD_SCORE:
        return f"on days that the model was not fitted to, moves of the controls did not foretell {layout.label}"
    if record and record.failing:
        return (
            f"the last {record.moves} advised moves that were made did not pay: they promised "
            f"{layout.amount(record.promised)} in all and brought {layout.amount(record.realised)}"
        )
    if gain is None or gain.value <= 0:
        return f"the model expects no gain in {layout.label}"
    if gain.value < (settings.least_gur_gain if layout.objective == "gur" else settings.least_phosphorus_gain):
        return f"the expected gain, {layout.amount(gain.value)}, is too small to be worth a move"
    if gain.lower <= 0:
        return f"the expected gain, {layout.amount(gain.value)}, cannot be told from none"
    return None
