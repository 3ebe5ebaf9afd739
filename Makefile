# Bootstraps .venv; the logic is in the `datspace` command.
PYTHON ?= python3
PORT ?= 8787
STATE ?= .datspace/state
MARKS ?= not slow
BIN := .venv/bin
UV := $(shell grep -o '^uv==[0-9.]*' constraints.txt)
# The tests start `datspace` hundreds of times, and each would compile its imports anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: dev test test-all test-fast test-browsers lint bench docs constraints

dev: .venv/ready
	@exec $(BIN)/datspace dev --port "$(PORT)" --state "$(STATE)"

test: lint
	$(BIN)/datspace build
	$(BIN)/pytest -n 2 --dist loadgroup --no-loadscope-reorder -m "$(MARKS)"

# With the tests marked slow, which would take `make test` past twelve minutes.
test-all:
	$(MAKE) test MARKS=

# No workerd, browser, npm or network.
test-fast: .venv/ready
	$(BIN)/pytest -q tests/unit/contract tests/unit/objects tests/unit/worker tests/unit/extensions

# Firefox and WebKit. docs/site.md lists what to install.
test-browsers: .venv/ready
	$(BIN)/pytest tests/browser/firefox_and_webkit

lint: .venv/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/python tools/javascript/lint.py

bench: .venv/ready
	$(BIN)/python bench/run.py $(ONLY)

docs: .venv/ready
	$(BIN)/python tools/reference.py

constraints: .venv/ready
	$(BIN)/uv pip compile -q pyproject.toml --group dev --universal --python-version 3.11 \
		--no-header --no-annotate -o constraints.txt

.venv/ready: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "datspace needs Python 3.11 or later")'
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -q '$(UV)'
	$(BIN)/uv pip install -q --python .venv -c constraints.txt -e . --group dev
	touch $@
