"""Mathematics: `formulas` finds it, `tex` converts it, and `mathml` puts it in the page."""
