"""What `tuyere inspect` finds in a history, and the three forms in which it shows that."""
