PYTHON ?= python3
VENV ?= .venv
MINUTES ?= 10
BIN := $(VENV)/bin

.PHONY: demo test pytest lint test-notebooks test-browser test-install
.PHONY: notebooks benchmarks soak fuzz planted

demo: $(VENV)/.installed
	$(BIN)/cpmodels nonogram solve example:hard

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

notebooks: $(VENV)/.installed-notebook
	$(BIN)/jupyter lab notebooks

benchmarks: $(VENV)/.installed-dev
	$(BIN)/python -m benchmarks $(ARGS)

soak: $(VENV)/.installed-dev
	$(BIN)/python -m tests.soak --minutes $(MINUTES)

fuzz: $(VENV)/.installed-dev $(VENV)/.installed-fuzz
	$(BIN)/python -m tests.fuzz --seconds $$(( $(MINUTES) * 60 ))

planted: $(VENV)/.installed-dev
	$(BIN)/python -m tests.planted

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

$(VENV)/.installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	@touch $@
