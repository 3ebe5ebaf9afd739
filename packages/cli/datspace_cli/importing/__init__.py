"""The part of an import that talks to the owner."""
