"""Instants, held everywhere as whole milliseconds since 1970 UTC."""

from datetime import UTC, datetime, timedelta, tzinfo

SECOND = 1000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)


def milliseconds(span: timedelta) -> int:
    return span // _MILLISECOND


def instant(moment: datetime) -> int:
    return (moment - _EPOCH) // _MILLISECOND


def local(time: int, zone: tzinfo) -> datetime:
    return (_EPOCH + timedelta(milliseconds=int(time))).astimezone(zone)


def rfc3339(time: int, zone: tzinfo) -> str:
    return local(time, zone).isoformat()


def utc_name(time: int) -> str:
    """The spelling of an instant in message ids."""
    return local(time, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
