"""The old site's files, and the model into which each source reads them."""
