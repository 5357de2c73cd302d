"""Each format, in the shapes that its maker documents."""

import json
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.connectors import START, WRITERS, furnace_text, kepware, telegraf
from tuyere_plant.connectors.routing import Router, left_to_relay, sources
from tuyere_plant.connectors.samples import MAX_BYTES, MAX_SAMPLES
from tuyere_plant.errors import InputError
from tuyere_plant.furnace_file import parse_furnace

STAMP, MS = "2025-03-12T17:00:00.0000000Z", START * 1000
NULL = pytest.approx(math.nan, nan_ok=True)


def furnace(kind, source="", name="bf2", tags=""):
    return parse_furnace(furnace_text(f'[source]\nformat = "{kind}"\n{source}', name=name, tags=tags))


def route(kind, message, **keys):
    return Router([furnace(kind, **keys)]).route(
        message if isinstance(message, bytes) else json.dumps(message).encode()
    )


def values(kind, message, **keys):
    routed = route(kind, message, **keys)
    assert routed.fault is None
    assert all(reading.time == MS for reading in routed.readings)
    return {column: value for reading in routed.readings for column, value in reading.values.items()}


@pytest.mark.parametrize("name", WRITERS)
def test_bad_quality_overrides_a_plausible_number(name):
    kind, write = WRITERS[name]
    assert values(kind, write(START, "CO", 23.5)) == {1: 23.5}
    assert values(kind, write(START, "CO", 23.5, good=False)) == {1: NULL}


@pytest.mark.parametrize("stamp", [START, MS, MS * 10**3, MS * 10**6, "2025-03-12T18:00:00+01:00"])
def test_telegraf_stamps_are_read_in_any_configured_unit(stamp):
    metric = {"name": "bf", "fields": {"CO": 23, "CO2": 21, "other": 1}, "timestamp": stamp}
    assert values("telegraf", {"metrics": [metric]}) == {1: 23, 2: 21}


def test_a_telegraf_node_is_found_by_its_id_even_when_it_has_no_value():
    tags = 'H2 = { signal = "top_gas_h2", source_id = "ns=3;i=1001" }'
    metric = {"name": "opcua", "tags": {"id": "ns=3;i=1001"}, "timestamp": START}
    assert values("telegraf", metric | {"fields": {"v": 3.5, "DataType": "Double"}}, tags=tags) == {3: 3.5}
    assert values("telegraf", metric | {"fields": {"Quality": "Bad (0x80310000)"}}, tags=tags) == {3: NULL}


def test_line_protocol_has_escapes_types_and_several_lines():
    lines = rf"""# a comment
top\ gas,site=a\,b CO=2.35e1,note="CO2=1, \"so\" CO2=2",CO2=21i {START}000000000
blast,site=a\,b BV=true,top\ gas\=H2=4u {START}000000000
"""
    keys = {"source": 'match = { site = "a,b" }', "tags": 'H2 = { signal = "top_gas_h2", source_id = "top gas=H2" }'}
    assert values("telegraf", lines.encode(), **keys) == {0: NULL, 1: 23.5, 2: 21, 3: 4}


def test_one_bad_line_or_stamp_does_not_cost_a_message_its_other_values():
    lines = route("telegraf", f"bf CO=\nbf CO2=21 {START}".encode())
    entries = route("kepware", {"values": [{"id": "CO", "v": 23, "t": 5}, {"id": "CO2", "v": "21", "t": MS}]})
    assert [routed.readings[0].values for routed in (lines, entries)] == [{2: 21}, {2: 21}]
    assert "line protocol" in lines.fault
    assert "'CO': timestamp" in entries.fault


def test_kepware_values_keep_their_own_stamps():
    entries = [{"id": "CO", "v": 23 + step, "q": True, "t": MS + step} for step in (0, 1)]
    assert [reading.time for reading in route("kepware", {"timestamp": MS + 9, "values": entries}).readings] == [
        MS,
        MS + 1,
    ]


@pytest.mark.parametrize(
    "message",
    [
        {"Messages": [{"Payload": {"CO": {"Value": 23, "SourceTimestamp": STAMP, "Status": {}}}}]},
        {"Messages": {"Timestamp": STAMP, "Payload": {"CO": 23}}},
        [{"Payload": {"CO": {"Value": {"Type": 11, "Body": 23}, "ServerTimestamp": STAMP}}}],
        {"Timestamp": STAMP, "Payload": {"CO": {"Type": 8, "Body": "23"}}},
        {"Timestamp": STAMP, "Payload": {"CO": {"UaType": 11, "Value": 23, "SourceTimestamp": "0001-01-01T00:00:00Z"}}},
        {
            "CO": {
                "Value": 23,
                "SourceTimestamp": STAMP,
                "StatusCode": {"Code": 0x00960000, "Symbol": "GoodLocalOverride"},
            }
        },
    ],
)
def test_opc_ua_headers_are_optional_and_values_may_be_variants(message):
    assert values("opcua", message) == {1: 23}


@pytest.mark.parametrize(
    "status", [0x40000000, {"Code": 0x80310000}, {"Symbol": "BadNoCommunication"}, "Uncertain", [0]]
)
def test_an_opc_ua_status_counts_on_the_field_or_on_its_data_set(status):
    assert values("opcua", {"Timestamp": STAMP, "Status": status, "Payload": {"CO": 23}}) == {1: NULL}
    fields = {"CO": {"Value": 23, "Status": status}, "CO2": {"Value": 21}}
    assert values("opcua", {"Timestamp": STAMP, "Status": status, "Payload": fields}) == {1: NULL, 2: 21}


@pytest.mark.parametrize(
    "message",
    [
        {"Messages": [{"MessageType": "ua-keepalive"}]},
        {"DataSetWriterId": 3},
        {"MessageType": "ua-metadata", "MetaData": {}},
    ],
)
def test_opc_ua_keep_alives_and_metadata_are_neither_readings_nor_faults(message):
    assert values("opcua", message) == {}


@pytest.mark.parametrize("kind", ["telegraf", "kepware", "opcua"])
@pytest.mark.parametrize(
    ("payload", "reason"),
    [
        (b"", "empty"),
        (b"{", "not JSON"),
        (b'{"a": 1}', "expected"),
        (b"[" * 100_000, "nested"),
        (b" " * MAX_BYTES + b"1", "large"),
    ],
    ids=["empty", "broken", "foreign", "deep", "large"],
)
def test_a_message_that_cannot_be_read_gives_its_reason(kind, payload, reason):
    assert reason in route(kind, payload).fault


def test_a_message_with_too_many_values_is_refused_whole():
    routed = route("kepware", {"timestamp": MS, "values": [{"id": "CO", "v": 23}] * (MAX_SAMPLES + 1)})
    assert (routed.readings, "too many values" in routed.fault) == ([], True)


KEYS = (
    "Messages Payload Value Status Code Timestamp MessageType metrics fields tags timestamp Quality values id v q t CO"
)
LEAVES = st.sampled_from([None, True, 23, START, STAMP, "CO", "", math.inf, math.nan, -1e300, "\ud800"])
TREES = st.recursive(
    LEAVES,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=4),
)
ROUTER = Router([furnace(kind, name=kind) for kind in ("telegraf", "kepware", "opcua")])


@settings(max_examples=300, deadline=None)
@given(TREES.map(lambda tree: json.dumps(tree).encode()) | st.binary(max_size=30))
def test_no_message_raises_or_gives_an_infinite_value(payload):
    routed = ROUTER.route(payload)
    assert not any(math.isinf(value) for reading in routed.readings for value in reading.values.values())
    assert (routed.fault or "").isprintable()


def test_furnaces_on_one_topic_are_told_apart_by_match():
    furnaces = {n: furnace("telegraf", f'topics = ["plant"]\nmatch = {{ furnace = "{n}" }}', n) for n in ("a", "b")}
    router = sources(furnaces, "tuyere.readings")["plant"]
    assert [reading.furnace for reading in router.route(telegraf(START, "CO", 23, furnace="b")).readings] == ["b"]
    assert router.route(telegraf(START, "CO", 23, furnace="c")).unclaimed == ["opcua.CO"]


def test_furnaces_that_would_share_an_analyser_are_refused():
    with pytest.raises(InputError, match='a and b would both read "CO"'):
        sources({name: furnace("kepware", 'topics = ["plant"]', name) for name in ("a", "b")}, "tuyere.readings")


def test_the_agent_leaves_connectors_messages_to_the_relay_only_if_one_shares_its_topic():
    message, native = kepware(START, "CO", 23), b'{"furnace": "unknown", "values": {}}'
    assert left_to_relay(message, {"bf2": furnace("kepware")})
    assert not left_to_relay(native, {"bf2": furnace("kepware")})
    assert not left_to_relay(message, {"bf2": furnace("kepware", 'topics = ["plant"]')})
