"""The export file, and what a store offers so that it is in one."""
