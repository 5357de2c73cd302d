"""What the reader met on its way, so that nothing is dropped silently."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field


@dataclass
class Notes:
    tables: list[str] = field(default_factory=list)
    """How each table was understood."""
    warnings: list[str] = field(default_factory=list)
    ignored: dict[str, None] = field(default_factory=dict)
    """Columns, or tags of a long table or a dump, that the furnace file does not list, in the order met."""
    unreadable: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    """By tag, each text that stood in place of a number."""
    bad_quality: Counter[str] = field(default_factory=Counter)
    repeated_stamps: int = 0
