"""Export files: saving, checking and restoring them."""
