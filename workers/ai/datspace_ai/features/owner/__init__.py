"""The console's sign-in, and the owner's sessions, trail and health."""
