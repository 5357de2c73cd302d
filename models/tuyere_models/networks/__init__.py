"""The phosphorus paper's networks on plain arrays: fitted in PyTorch, evaluated in float64 numpy."""
