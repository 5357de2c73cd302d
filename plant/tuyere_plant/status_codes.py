"""OPC UA status codes, which reach Tuyere in exports and in several connectors' messages."""

import re

_SEVERITY = 0xC000_0000


def is_good_status(code: int) -> bool:
    """The top two bits are 00 for good, 01 for uncertain and 10 for bad. An uncertain value is not used."""
    return not code & _SEVERITY


def is_good_wording(text: str) -> bool:
    """By the hexadecimal code where there is one, since the words around it vary from version to version."""
    if code := re.search(r"(?i)\b0x([0-9a-f]{1,8})\b", text):
        return is_good_status(int(code[1], 16))
    return bool(re.match(r"(?i)\s*((status)?good|(status)?ok\b|true\b)", text))
