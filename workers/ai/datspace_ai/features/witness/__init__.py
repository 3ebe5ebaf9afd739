"""This network as a witness of other logs."""
