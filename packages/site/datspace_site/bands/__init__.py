"""One module for each band, with a `build(builder)` that writes its pages."""
