"""HTTP to a network: the connection, typed calls, retries and the live feed."""
