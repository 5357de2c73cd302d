"""The two papers' own methods, tested forward in time beside the sensor."""
