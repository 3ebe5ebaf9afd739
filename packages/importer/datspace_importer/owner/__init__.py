"""What a theme keeps about its owner, in settings and data, as parts of the CV."""
