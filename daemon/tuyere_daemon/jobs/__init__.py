"""Nightly advice and retraining, each in a process of its own so that predictions never wait."""
