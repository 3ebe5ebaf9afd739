"""The built-in features, a folder each. `datspace_ai.built_in` lists their extensions."""
