"""`datspace import`: a generator's module reads an `OldSite`, and `plan` turns that into files."""
