"""The sections that an owner names in site.toml: their kinds, and the keys that they show."""
