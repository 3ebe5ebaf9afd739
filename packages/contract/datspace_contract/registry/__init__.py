"""Tools, actions, routes and extensions as data, and the network that is their sum."""
