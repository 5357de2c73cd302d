"""The messages of plant connectors, decoded into readings. One module a format; none does any input or output."""
