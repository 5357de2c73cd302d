"""The shell around the sensor: agent, store, jobs, metrics, console and command line."""
