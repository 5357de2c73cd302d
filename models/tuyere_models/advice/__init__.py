"""Nightly set-point advice: what moves did in the past, what they may do tonight, and whether to trust that."""
