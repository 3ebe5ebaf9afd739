"""The built pages, as the ai Worker serves them."""
