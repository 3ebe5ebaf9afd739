"""Messages and conversations: their models, their tools and the Inbox object's Protocols."""
