"""The owner's CV, and the tool that reads it."""
