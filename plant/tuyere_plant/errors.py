"""Errors that are the user's to fix."""


class InputError(Exception):
    """Bad input. The text is shown as it is, so it names the cause and, where known, the fix."""
