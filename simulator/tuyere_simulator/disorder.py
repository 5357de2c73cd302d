"""What a plant network does to messages: delays, repeats, losses and garbage."""

import heapq
import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from tuyere_plant.clock import HOUR, MINUTE

LATE_BY = (15 * MINUTE, 3 * HOUR)


class Message(NamedTuple):
    arrival: int
    key: bytes
    payload: bytes


@dataclass(frozen=True)
class Disorder:
    """The share of messages that meets each fate."""

    late: float = 0
    duplicate: float = 0
    missing: float = 0
    malformed: float = 0
    """A broken copy is sent as well as the message, so this alone loses no reading."""
    seed: int = 0

    def apply(self, messages: Iterable[Message]) -> Iterator[Message]:
        """Takes and gives messages in arrival order."""
        dice = random.Random(self.seed)
        held: list[Message] = []
        for message in messages:
            while held and held[0].arrival <= message.arrival:
                yield heapq.heappop(held)
            if dice.random() < self.malformed:
                yield message._replace(payload=_broken(message.payload, dice))
            if dice.random() < self.missing:
                continue
            if dice.random() < self.late:
                heapq.heappush(held, message._replace(arrival=message.arrival + dice.randint(*LATE_BY)))
            else:
                yield message
            if dice.random() < self.duplicate:
                yield message
        yield from sorted(held)


def _broken(payload: bytes, dice: random.Random) -> bytes:
    return dice.choice(
        (
            payload[: dice.randrange(1, len(payload))],
            b"\xff\xfe\xfd" + payload,
            payload.replace(b'"time":"', b'"time":"about ', 1),
            payload.replace(b'"furnace":"', b'"furnace":"no such ', 1),
            b"[" + payload + b"]",
        )
    )
