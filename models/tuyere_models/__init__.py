"""The science, with no network, database or wall clock."""
