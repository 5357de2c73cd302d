"""Which quality codes mean that a value can be trusted."""

import re
from collections.abc import Sequence

from tuyere_plant.errors import InputError
from tuyere_plant.names import listing, plain
from tuyere_plant.status_codes import is_good_status, is_good_wording

_GOOD = re.compile(r"(valid|normal|gut)\b|正常|良好|好$|有效")
_BAD = re.compile(r"(status)?(bad|uncertain)|false|invalid|questionable|doubtful|error|fail|坏|无效|异常|故障")
_CLASSIC_GOOD = range(192, 220)


def good_codes(codes: Sequence[str], stated: Sequence[str | int]) -> list[bool]:
    """A verdict on each distinct code of a quality column. An empty cell raises no objection.

    Zero is good in OPC UA and bad in classic OPC, so numbers are judged as a set.
    """
    words = [plain(code) for code in codes]
    if stated:
        good = {"", *(plain(str(code)) for code in stated)}
        return [word in good for word in words]
    numbers = {word: int(word.partition(".")[0]) for word in words if re.fullmatch(r"-?\d{1,10}(\.0*)?", word)}
    classic = any(number in _CLASSIC_GOOD for number in numbers.values())
    verdicts = [_verdict(word, numbers.get(word), classic) for word in words]
    unknown = [code for code, verdict in zip(codes, verdicts, strict=True) if verdict is None]
    some_good = any(verdict and word and word not in numbers for word, verdict in zip(words, verdicts, strict=True))
    if unknown and not (some_good or classic):
        raise InputError(
            f"cannot tell which of the quality codes {listing(code for code in codes if code)} are good; "
            f'list those in [history], as in good_quality = ["{unknown[0][:40]}"]'
        )
    return [bool(verdict) for verdict in verdicts]


def _verdict(word: str, number: int | None, classic: bool) -> bool | None:
    if number is not None:
        if classic:
            return number in _CLASSIC_GOOD
        return is_good_status(number) if number == 0 or abs(number) >= 2**16 else None
    if _BAD.match(word):
        return False
    if re.search(r"0x[0-9a-f]{8}\b", word):
        return is_good_wording(word)
    return not word or is_good_wording(word) or bool(_GOOD.match(word)) or None
