# Bootstraps .venv; the logic is in the `datspace` command.
PYTHON ?= python3
PORT ?= 8787
STATE ?= .datspace/state
BIN := .venv/bin
UV := $(shell grep -o '^uv==[0-9.]*' constraints.txt)
# The tests start `datspace` hundreds of times, and each would compile its imports anew.
unexport PYTHONDONTWRITEBYTECODE
PYTEST := $(BIN)/pytest -n 2 --dist loadgroup --no-loadscope-reorder

.PHONY: dev test test-slow test-all test-fast test-browsers lint bench docs labels constraints

dev: .venv/ready
	@exec $(BIN)/datspace dev --port "$(PORT)" --state "$(STATE)"

# Each main path, once.
test: lint
	$(BIN)/datspace build
	$(PYTEST) -m "not slow"

# The rest: details, repeats and long runs.
test-slow: .venv/ready
	$(PYTEST) -m slow

# Both in one run, which starts each shared server once.
test-all: lint
	$(BIN)/datspace build
	$(PYTEST)

# No workerd, browser, npm or network.
test-fast: .venv/ready
	$(BIN)/pytest -q -m "not slow" $(addprefix tests/unit/,contract objects worker extensions fm)

# The Firefox and WebKit part of test-slow. docs/contributing/tests.md lists what to install.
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

labels: .venv/ready
	$(BIN)/python tools/labels.py

constraints: .venv/ready
	$(BIN)/uv pip compile -q pyproject.toml --group dev --universal --python-version 3.11 \
		--no-header --no-annotate -o constraints.txt

.venv/ready: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "datspace needs Python 3.11 or later")'
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -q '$(UV)'
	$(BIN)/uv pip install -q --python .venv -c constraints.txt -e . --group dev
	touch $@
