"""The Atom feeds, and the ids by which a feed reader knows what it has seen."""
