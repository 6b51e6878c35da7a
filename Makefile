PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
PAPER_DATA ?= ../shared/data/vegetation/evi_climate_kurdistan_2016_2024.csv

export MLFLOW_DISABLE_TELEMETRY ?= true

.PHONY: demo test test-integration lint bench

demo: $(VENV)/installed
	$(BIN)/aridcast run vegetation --out out

test: $(VENV)/installed-dev
	$(BIN)/pytest -m "not integration"

test-integration: $(VENV)/installed-dev
	$(BIN)/pytest -m integration

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/installed-dev
	$(BIN)/python benchmarks/paper_speed.py $(PAPER_DATA) $(BENCH_OPTIONS)

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $(VENV)/installed $@
