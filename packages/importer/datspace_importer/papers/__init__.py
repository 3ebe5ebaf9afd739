"""Papers and talks, which become entries of two sections in site.toml."""
