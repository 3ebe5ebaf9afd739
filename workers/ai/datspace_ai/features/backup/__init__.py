"""Export and restore. docs/reference/exports.md says why an export is one moment."""
