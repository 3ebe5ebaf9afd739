"""Runs a network on this machine: the tools, the build, and `wrangler dev`."""
