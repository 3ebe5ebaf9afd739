"""An owner's project folder: starting it, checking its configs, building and upgrading it."""
