"""From readings in arrival order to closed, checked and cleaned hours."""
