"""Drafts a furnace file from history files alone."""
