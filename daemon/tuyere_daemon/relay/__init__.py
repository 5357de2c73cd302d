"""Carries connectors' messages from the plant's topics to the readings topic, keyed by furnace and in time order."""

from tuyere_daemon.relay.session import run_relay

__all__ = ["run_relay"]
