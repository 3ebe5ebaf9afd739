"""The studio's broadcast, and the clock that its listeners share."""
