# `make book` and `make test` make .venv and install the pinned versions, given only Python 3.11 to 3.14.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: book lab test lint record

book: .venv/.installed
	$(BIN)/discourse book $(ARGS)

lab: .venv/.installed
	$(BIN)/discourse lab $(ARGS)

# A process for each core, with one thread each. The slowest files are the book's, which come first.
test: .venv/.installed
	OMP_NUM_THREADS=1 $(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder $(ARGS)

lint: .venv/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

# Make the last build the recorded run. It must have had the real corpora and the encoder extra.
record:
	cp _build/results.json book/results.json

.venv/.installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(0 if (3, 11) <= sys.version_info[:2] <= (3, 14) else "Python 3.11 to 3.14 is needed: make PYTHON=python3.13")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt -e .
	touch $@
