"""The two wrangler configs: what they must hold for the Workers to answer and to deploy."""
