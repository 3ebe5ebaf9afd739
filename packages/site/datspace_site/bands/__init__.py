"""One module for each band, with a `build(frame)` that writes its pages."""
