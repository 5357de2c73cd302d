"""The control room's read-only page, and the JSON API that it sits on."""
