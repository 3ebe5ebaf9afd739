name: Set up
description: Python, Node and the project's virtual environment, with datspace on PATH.
runs:
  using: composite
  steps:
    - uses: actions/setup-python@v6
      with:
        python-version: "3.13"
    - uses: actions/setup-node@v5
      with:
        node-version: 24
    - run: make .venv/ready && echo "$PWD/.venv/bin" >> "$GITHUB_PATH"
      shell: bash
