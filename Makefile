PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
PEERS := .venv-peers
RECORDS ?= ../shared/data/vegetation
PAPER_DATA ?= $(RECORDS)/evi_climate_kurdistan_2016_2024.csv

export MLFLOW_DISABLE_TELEMETRY ?= true

.PHONY: demo test test-integration lint bench bench-accuracy bench-spei bench-rollout bench-projection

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

bench: $(VENV)/installed $(PEERS)/installed
	$(BIN)/python benchmarks/speed.py $(PAPER_DATA) $(PEERS)/bin/python $(BENCH_OPTIONS)

bench-accuracy: $(VENV)/installed $(PEERS)/installed
	$(BIN)/python benchmarks/accuracy.py $(RECORDS) $(PEERS)/bin/python $(BENCH_OPTIONS)

bench-spei: $(VENV)/installed $(PEERS)/installed
	$(BIN)/python benchmarks/spei_speed.py $(PEERS)/bin/python

bench-rollout: $(VENV)/installed
	$(BIN)/python benchmarks/rollout_speed.py --plain

bench-projection: $(VENV)/installed
	$(BIN)/python benchmarks/projection_truth.py

$(PEERS)/installed: benchmarks/peers-requirements.txt
	$(PYTHON) -m venv $(PEERS)
	$(PEERS)/bin/pip install --quiet --requirement $<
	touch $@

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $(VENV)/installed $@
