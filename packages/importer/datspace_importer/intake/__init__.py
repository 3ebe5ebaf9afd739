"""What `datspace import` takes, and how it tells one kind from another."""
