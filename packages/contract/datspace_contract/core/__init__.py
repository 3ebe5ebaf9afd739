"""What all the rest stands on: the base model, errors, schemas, validation and remote calls."""
