"""The owner's sessions, trail and health checks."""
