"""What is particular to the way that each generator writes text."""
