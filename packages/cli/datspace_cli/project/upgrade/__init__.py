"""`datspace upgrade`: brings a project's configs up to this release."""
