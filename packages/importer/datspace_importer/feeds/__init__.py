"""An RSS or Atom file, or a WordPress export: posts as the HTML that readers were given."""
