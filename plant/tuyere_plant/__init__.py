"""What a plant says: signals, the furnace file, readings and history files."""
