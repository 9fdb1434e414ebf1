PYTHON ?= python3
VENV ?= .venv
MINUTES ?= 10
BIN := $(VENV)/bin

# Stops unless the Python $(1) is new enough, and then gives the advice $(2).
require_python = @$(1) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || { \
	echo "cpmodels needs Python 3.11 or later, but $(1) is $$($(1) --version 2>&1)." >&2; \
	echo "$(2) a newer one, as in: make PYTHON=python3.13" >&2; exit 1; }

.PHONY: demo test pytest lint test-notebooks test-browser test-install
.PHONY: notebooks benchmarks soak fuzz planted suitable-venv

demo: $(VENV)/.installed
	$(BIN)/cpmodels nonogram solve example:cat

test: lint pytest

pytest: $(VENV)/.installed-dev
	$(BIN)/pytest -q -n auto --maxprocesses 8 --dist worksteal

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

test-notebooks: $(VENV)/.installed-dev
	$(BIN)/pytest -q -m notebook

test-browser: $(VENV)/.installed-dev
	$(BIN)/pytest -q -m browser

test-install: $(VENV)/.installed-dev
	$(BIN)/pytest -q -m install

# The whole clone is served, so that the notebooks' links to the docs open.
notebooks: $(VENV)/.installed-notebook,scan
	$(BIN)/jupyter lab --notebook-dir=. --LabApp.default_url=/lab/tree/notebooks

benchmarks: $(VENV)/.installed-dev
	$(BIN)/python -m benchmarks $(ARGS)

soak: $(VENV)/.installed-dev
	$(BIN)/python -m tests.soak --minutes $(MINUTES)

fuzz: $(VENV)/.installed-dev $(VENV)/.installed-fuzz
	$(BIN)/python -m tests.fuzz --seconds $$(( $(MINUTES) * 60 ))

planted: $(VENV)/.installed-dev
	$(BIN)/python -m tests.planted

$(BIN)/python:
	$(call require_python,$(PYTHON),Name)
	$(PYTHON) -m venv $(VENV)

suitable-venv: $(BIN)/python
	$(call require_python,$(BIN)/python,Delete $(VENV) and name)

$(VENV)/.installed: pyproject.toml | suitable-venv
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

$(VENV)/.installed-%: pyproject.toml | suitable-venv
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	@touch $@
