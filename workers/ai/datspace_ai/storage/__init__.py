"""What the Worker keeps in D1 and R2. D1 has one version, so all its tables are in `store.py`."""
