"""Scripts, styles, fonts, colours and generated pictures."""
