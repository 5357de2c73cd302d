"""What `/healthz` and `/readyz` answer."""

import time
from collections.abc import Callable

import structlog

log = structlog.get_logger()


class Health:
    """Each part says when it fails and recovers, and each consumer how far behind it is and when it gets on.

    Trouble makes the daemon unready at once, and unhealthy once it has lasted for `patience` seconds.
    """

    def __init__(self, patience: float = 60.0, clock: Callable[[], float] = time.monotonic) -> None:
        self.patience = patience
        self._clock = clock
        self._failures: dict[str, tuple[float, str]] = {}
        self._lags: dict[str, int] = {}
        self._behind_since: dict[str, float] = {}
        self._beats: dict[str, float] = {}

    def starting(self, part: str) -> None:
        """Like `failed`, but nothing to warn of."""
        self._failures[part] = (self._clock(), "starting")

    def failed(self, part: str, reason: str) -> None:
        since, known = self._failures.get(part, (self._clock(), None))
        self._failures[part] = (since, reason)
        if reason != known:
            log.warning("not working", part=part, reason=reason)

    def recovered(self, part: str) -> None:
        if self._failures.pop(part, None):
            log.info("working", part=part)

    def set_lag(self, consumer: str, records: int) -> None:
        """Call this regularly: a consumer that stops reporting counts as stalled."""
        self._lags[consumer], self._beats[consumer] = records, self._clock()
        if records:
            self._behind_since.setdefault(consumer, self._clock())
        else:
            self._behind_since.pop(consumer, None)

    def progressed(self, consumer: str) -> None:
        self._behind_since.pop(consumer, None)

    @property
    def lags(self) -> dict[str, int]:
        return dict(self._lags)

    def stalled_for(self, consumer: str) -> float:
        """Seconds of lag without progress."""
        return self._clock() - self._behind_since.get(consumer, self._clock())

    def is_failing(self) -> bool:
        return bool(self._failures)

    def unready(self) -> list[str]:
        return self._trouble(0)

    def unhealthy(self) -> list[str]:
        return self._trouble(self.patience)

    def _trouble(self, lasting: float) -> list[str]:
        now = self._clock()
        trouble = [f"{part}: {reason}" for part, (since, reason) in self._failures.items() if now - since >= lasting]
        for consumer, lag in self._lags.items():
            if self.stalled_for(consumer) >= self.patience:
                trouble.append(f"{consumer}: {lag} messages behind, and no progress")
            elif now - self._beats[consumer] >= self.patience:
                trouble.append(f"{consumer}: its lag is unknown")
        return trouble
