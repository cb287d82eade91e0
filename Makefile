PYTHON ?= python3
CORES ?= all
BIN := .venv/bin

.PHONY: run test lint

run: .venv/workflow.installed
	$(BIN)/snakemake --cores $(CORES) --rerun-incomplete

test: .venv/dev.installed
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: .venv/dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/snakefmt --check Snakefile workflow examples
	$(BIN)/snakemake --lint

.venv/%.installed: pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable ".[$*]"
	touch $@
