"""OPC UA status codes, which reach Tuyere in exports and in several connectors' messages."""

_SEVERITY = 0xC000_0000


def is_good_status(code: int) -> bool:
    """The top two bits are 00 for good, 01 for uncertain and 10 for bad. An uncertain value is not used."""
    return not code & _SEVERITY
