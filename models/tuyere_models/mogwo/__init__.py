"""The multi-objective grey wolf optimiser, for any vectorised problem in a box."""
