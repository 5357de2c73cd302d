"""The live consumer: a Faust agent, and what keeps its offsets, its output and its health right."""
