"""The commands that nobody writes: each comes from a Tool or from an owner's Action."""
