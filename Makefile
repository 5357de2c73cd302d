# `make install TORCH=cpu` takes PyTorch's 200 MB CPU build from its makers instead of the 5 GB default.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --python $(BIN)/python --compile-bytecode --constraint constraints.txt \
	$(if $(TORCH),--torch-backend $(TORCH))
INPUTS := pyproject.toml constraints.txt

.PHONY: install demo test lint bench constraints

install: .venv/installed

demo: .venv/installed
	$(BIN)/tuyere demo

# Three at once, even on two cores, since the service tests spend much of their time waiting.
test: .venv/installed-dev
	$(BIN)/pytest --numprocesses 3 --dist loadfile --no-loadscope-reorder

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-bench
	$(BIN)/python -m benchmarks.speed
	$(BIN)/python -m benchmarks.console
	$(BIN)/python benchmarks/history_load.py
	$(BIN)/python benchmarks/optimiser.py

constraints: | $(BIN)/uv
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --extra dev --extra bench --no-header --no-annotate \
		--output-file constraints.txt pyproject.toml

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check uv

.venv/installed: $(INPUTS) | $(BIN)/uv
	$(INSTALL) --editable .
	@touch $@

.venv/installed-%: $(INPUTS) | $(BIN)/uv
	$(INSTALL) --editable '.[dev,$*]'
	@touch $@ .venv/installed
