"""`datspace dev`: runs a network on this machine, under `wrangler dev`."""
