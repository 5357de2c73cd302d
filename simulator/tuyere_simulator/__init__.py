"""A synthetic furnace, and replay of history into Kafka."""
