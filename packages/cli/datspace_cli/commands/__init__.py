"""One module for each group of commands. Heavy imports wait inside the command that needs them."""
