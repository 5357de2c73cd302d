"""The optional sections of a furnace file, one a module."""
