"""The evidence for a skill, and the tool that gives it."""
