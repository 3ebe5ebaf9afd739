"""From the files in `content/` to checked values. `content.load` joins these."""
