"""A model's reviews of entries."""
