"""Times each feature beside its peer: `make bench`, or `python -m benchmarks.speed [WORK]...`. Run it alone."""
