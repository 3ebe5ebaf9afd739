"""The search page, for people. The tool, for agents, is in `datspace_contract.search`."""
