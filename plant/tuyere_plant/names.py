"""Comparing names as people type them."""

import unicodedata
from collections.abc import Iterable, Sequence
from difflib import get_close_matches


def plain(name: str) -> str:
    """Without differences of letter case, width or spacing."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def position(names: Sequence[str], wanted: Sequence[str]) -> int | None:
    """Where the first of the wanted names that is there stands."""
    spellings = [plain(name) for name in names]
    return next((spellings.index(plain(name)) for name in wanted if name and plain(name) in spellings), None)


def suggestion(word: str, choices: Iterable[str]) -> str:
    spellings = {plain(choice): choice for choice in sorted(choices)}
    close = get_close_matches(plain(word), spellings, n=1)
    return f'did you mean "{spellings[close[0]]}"?' if close else f"choose from {', '.join(spellings.values())}"


def listing(names: Iterable[str], most: int = 8) -> str:
    """A few names from a user's file, short and on one line."""
    shown = [repr(name[:40]) for name in names]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most} more" if len(shown) > most else "")
