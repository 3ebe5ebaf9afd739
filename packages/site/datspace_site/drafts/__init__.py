"""Takes the links to drafts out of what is published, so that they neither break nor tell."""
