"""Messages to the owner: sending one, the contact form, and the owner's side of it."""
