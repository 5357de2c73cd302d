"""Conversion from a tag's unit to the catalogue's."""

import re
import unicodedata
from functools import cache
from typing import TYPE_CHECKING, Any

from tuyere_plant.errors import InputError

if TYPE_CHECKING:
    import pint

_PLANT_UNITS = (
    "Nm3 = meter ** 3 = m3 = nm3",
    "kNm3 = 1000 * Nm3",
    "kPag = kPa = kpa = KPa",
    "MPag = MPa = Mpa",
    "barg = bar",
    "psig = psi",
    "tph = tonne / hour = TPH",
    "ksc = kilogram_force / centimeter ** 2",
)


_SPELLINGS = {
    r"^(°|º|deg ?)?C$": "degC",
    r"^(°|º|deg ?)?F$": "degF",
    r"(?i)^(wt|vol|vt|mass)\.? ?%$": "%",
    r"(?i)^kgf?/cm2g?$": "ksc",
    r"(?i)(?<![a-z])nm\^?3": "Nm3",  # else read as a cubed textile count
    r"^fraction$": "1",
}
"""As plants write them, where Pint would read something else or nothing."""


@cache
def _registry() -> "pint.UnitRegistry[Any]":
    import pint  # takes 0.3 s, and files already in catalogue units never need it

    registry: pint.UnitRegistry[Any] = pint.UnitRegistry(on_redefinition="ignore")
    for definition in _PLANT_UNITS:
        registry.define(definition)
    return registry


@cache
def conversion(unit: str, target: str) -> tuple[float, float]:
    """The factor and offset that take a value in `unit` to `target`."""
    if unit == target:
        return 1.0, 0.0
    spelling = unicodedata.normalize("NFKC", unit).strip()
    for written, meant in _SPELLINGS.items():
        spelling = re.sub(written, meant, spelling)
    if re.search(r"\btons?\b", spelling):
        raise InputError(f'"{unit}" could mean metric or short tons; write "t" or "short_ton"')
    if len(spelling) > 40 or len(re.findall(r"\*\*|\^", spelling)) > 1:
        raise InputError(f'"{unit[:40]}" is not a unit; write one of the same kind as "{target}"')
    try:
        zero, one = (float(_registry().Quantity(value, spelling).to(target).magnitude) for value in (0.0, 1.0))
    except Exception as error:  # pint's parser raises anything from AssertionError to TokenError
        raise InputError(f'cannot convert "{unit}" to {target}; write a unit of the same kind as "{target}"') from error
    return one - zero, zero
