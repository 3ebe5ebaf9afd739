"""The Budget: daily counters, and the alarm that starts the Worker's jobs."""
