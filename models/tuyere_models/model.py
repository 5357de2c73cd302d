"""A trained model: weights for each target, the optimiser's model, and a card that says where they came from."""

from dataclasses import dataclass
from typing import Any

from tuyere_models.bundle import pack, unpack
from tuyere_plant.arrays import Arrays
from tuyere_plant.errors import InputError
from tuyere_plant.furnace import Furnace

FORMAT = 1
"""Changes whenever the features or the weights change their meaning."""


@dataclass(frozen=True, eq=False)
class Model:
    id: str
    first_hour: int
    last_hour: int
    """The ends of the first and last hours that it was trained on."""
    card: dict[str, Any]
    """JSON: `span`, `inputs`, `settings`, `scores` and `influence`."""
    ranges: Arrays
    targets: dict[str, Arrays]
    """By `Target.key`. A lab target with too few assays has none."""
    advisor: Arrays

    def to_bytes(self) -> bytes:
        header = {"format": FORMAT, "id": self.id, "hours": [self.first_hour, self.last_hour], "card": self.card}
        return pack(header, {"ranges": self.ranges, "advisor": self.advisor, **self.targets})

    @classmethod
    def from_bytes(cls, data: bytes) -> "Model":
        try:
            header, parts = unpack(data)
        except ValueError as error:
            raise InputError(f"the model file is {error}; run `tuyere train`") from error
        if header.get("format") != FORMAT or "card" not in header:
            raise InputError(f"the model is not in format {FORMAT}, which this Tuyere reads; run `tuyere train`")
        ranges, advisor = parts.pop("ranges"), parts.pop("advisor", {})
        first_hour, last_hour = header["hours"]
        return cls(header["id"], first_hour, last_hour, header["card"], ranges, parts, advisor)

    def check_fits(self, furnace: Furnace) -> None:
        if changes := self.misfits(furnace):
            raise InputError(
                f"model {self.id} does not fit the furnace file of {furnace.id}: {'; '.join(changes)}. "
                "Run `tuyere train` to fit a new one, or undo the change"
            )

    def misfits(self, furnace: Furnace) -> list[str]:
        """What has changed in the furnace's tags since training."""
        before, now = ({tag["name"]: tag for tag in tags} for tags in (self.card["inputs"], describe_tags(furnace)))
        changes = [f'tag "{name}" was removed' for name in before if name not in now]
        for name, tag in now.items():
            if name not in before:
                changes.append(f'tag "{name}" was added')
            elif keys := [key for key in ("signal", "role") if tag[key] != before[name][key]]:
                changes.append(f'the {keys[0]} of "{name}" was {before[name][keys[0]]} and is now {tag[keys[0]]}')
            elif tag["conversion"] != before[name]["conversion"]:
                changes.append(f'the unit of "{name}" was {before[name]["unit"] or 1} and is now {tag["unit"] or 1}')
        return changes or ([] if list(before) == list(now) else ["the tags are in another order"])


def describe_tags(furnace: Furnace) -> list[dict[str, Any]]:
    return [
        {
            "name": tag.name,
            "signal": tag.signal.name if tag.signal else None,
            "role": tag.role.value,
            "unit": tag.own_unit,
            "conversion": [float(f"{number:.9g}") for number in (tag.factor, tag.offset)],
        }
        for tag in furnace.tags
    ]
