"""What a deploy reads of the running network, so that the upload loses nothing."""
