import pytest

from tuyere_plant.errors import InputError
from tuyere_plant.native import decode_reading, encode_readings
from tuyere_simulator.disorder import Disorder, Message
from tuyere_simulator.history import simulate_history

FURNACE, READINGS = simulate_history(3)
MESSAGES = [
    Message(int(arrival), b"sim", payload)
    for arrival, payload in zip(READINGS.arrival, encode_readings(FURNACE, READINGS), strict=True)
]
PAYLOADS = [message.payload for message in MESSAGES]


def payloads(**shares):
    return [message.payload for message in Disorder(**shares).apply(MESSAGES)]


def test_by_default_nothing_changes():
    assert payloads() == PAYLOADS


def test_late_messages_are_reordered_and_none_is_lost():
    sent = list(Disorder(late=0.2).apply(MESSAGES))
    assert [message.payload for message in sent] != PAYLOADS
    assert sorted(message.payload for message in sent) == sorted(PAYLOADS)
    assert [message.arrival for message in sent] == sorted(message.arrival for message in sent)


def test_shares_are_repeated_or_dropped_as_asked():
    assert len(payloads(duplicate=0.3)) / len(PAYLOADS) == pytest.approx(1.3, abs=0.05)
    assert len(payloads(missing=0.3)) / len(PAYLOADS) == pytest.approx(0.7, abs=0.05)


def test_every_malformed_copy_is_refused_and_its_original_follows():
    sent = payloads(malformed=1)
    assert sent[1::2] == PAYLOADS
    for broken in sent[::2]:
        with pytest.raises(InputError):
            decode_reading(broken, {"sim": FURNACE})


def test_the_seed_chooses_the_messages():
    assert payloads(missing=0.5, seed=1) == payloads(missing=0.5, seed=1) != payloads(missing=0.5, seed=2)
