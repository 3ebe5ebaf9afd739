"""The pages of a site. `builder.py` is what each of the others writes through."""
