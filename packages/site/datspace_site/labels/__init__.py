"""Labels and dates in the language of the site."""
