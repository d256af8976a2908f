PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test check models clean

demo: $(VENV)/installed
	rm -f demo.db
	$(BIN)/samewho resolve examples/stories -o demo.db
	$(BIN)/samewho entities demo.db --limit 12

test: check
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest

check: $(VENV)/developing
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

# Needs WordNet 3.0, as in Debian's wordnet-base.
models: $(VENV)/developing
	$(if $(DATA),,$(error Give the folder of the training data: make models DATA=FOLDER))
	$(BIN)/python -m samewho.training "$(DATA)"

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

# Dependency groups need pip 25.1.
$(VENV)/developing: $(VENV)/installed
	$(BIN)/python -m pip install --quiet 'pip>=25.1'
	$(BIN)/python -m pip install --quiet --editable '.[all]' --group dev
	touch $@

clean:
	rm -rf $(VENV) demo.db dist .mypy_cache .ruff_cache .pytest_cache .hypothesis .import_linter_cache
