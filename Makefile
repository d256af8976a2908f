PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test quick check lowest models bench clean

demo: $(VENV)/installed
	rm -f demo.db
	$(BIN)/samewho resolve examples/stories -o demo.db
	$(BIN)/samewho entities demo.db --limit 12
	@echo "To read it in a browser: $(BIN)/samewho serve demo.db"

test: check
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto

# Leaves out the slow tests, and tries fewer random examples.
quick: $(VENV)/developing
	$(BIN)/ruff check .
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto -m "not slow" --hypothesis-profile quick

check: $(VENV)/developing
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

# The tests, with the oldest release of each direct dependency that pyproject.toml allows.
LOWEST ?= .venv-lowest
lowest: $(VENV)/developing
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip install --quiet --python $(LOWEST) --resolution lowest-direct --editable '.[all]'
	$(BIN)/uv pip freeze --quiet --python $(LOWEST) --exclude-editable > $(LOWEST)/pins.txt
	$(BIN)/uv pip install --quiet --python $(LOWEST) --constraint $(LOWEST)/pins.txt \
		followthemoney hypothesis langchain-core networkx odfdo pandas playwright pytest udapi xlwt
	OPENBLAS_NUM_THREADS=1 $(LOWEST)/bin/pytest $(TESTS)

# Rebuilds the word tables, the encoders and all that is fitted on them. It needs WordNet 3.0, as in Debian's
# wordnet-base. Each stage leaves a mark in WORK, so the same command resumes. `make -j2` trains both languages at once.
WORK ?= build/models
# An encoder is the mean of its weights after each of two stages.
FIRST_en := 2500000
FIRST_es := 1600000
SUBWORDS_en ?= 8000000
SUBWORDS_es ?= 4200000
RECIPE := OPENBLAS_NUM_THREADS=1 $(BIN)/python -m recipes
models: $(WORK)/clustering

$(WORK)/words: | $(VENV)/developing
	$(if $(DATA),,$(error Give the folder of the training data: make models DATA=FOLDER))
	$(BIN)/python -m pip install --quiet --group encoder
	$(RECIPE).words "$(DATA)"
	mkdir -p $(@D) && touch $@

$(WORK)/first-en $(WORK)/first-es: $(WORK)/first-%: $(WORK)/words
	$(RECIPE).encoder "$(DATA)" $(WORK) $* --until $(FIRST_$*) --from-base
	touch $@

$(WORK)/encoder-en $(WORK)/encoder-es: $(WORK)/encoder-%: $(WORK)/first-%
	$(RECIPE).encoder "$(DATA)" $(WORK) $* --until $(SUBWORDS_$*) --average
	touch $@

$(WORK)/chains-en $(WORK)/chains-es: $(WORK)/chains-%: $(WORK)/encoder-%
	$(RECIPE).chains "$(DATA)" $* --jobs 1
	touch $@

$(WORK)/slim: $(WORK)/chains-en
	$(RECIPE).encoder.slim "$(DATA)" $(WORK) --share 0.56 --until 3600000
	touch $@

$(WORK)/clustering: $(WORK)/slim $(WORK)/chains-es
	$(RECIPE).clustering "$(DATA)" $(WORK)/analyses
	touch $@

# Takes over an hour, and the same command resumes. Each script also runs by itself. The source is compiled as pip compiles a
# wheel, or under PYTHONDONTWRITEBYTECODE each timed command would do that again.
SCRATCH ?= bench
bench: $(VENV)/developing
	$(if $(DATA),,$(error Give the folder of the data that benchmarks/README.md lists: make bench DATA=FOLDER))
	$(BIN)/python -m pip install --quiet --group bench
	$(BIN)/python -m compileall -q src
	$(BIN)/python benchmarks/everything.py "$(DATA)" "$(SCRATCH)"

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable '.[web]'
	touch $@

# Dependency groups need pip 25.1.
$(VENV)/developing: $(VENV)/installed
	$(BIN)/python -m pip install --quiet 'pip>=25.1'
	$(BIN)/python -m pip install --quiet --editable '.[all]' --group dev
	touch $@

clean:
	rm -rf $(VENV) $(LOWEST) demo.db dist .mypy_cache .ruff_cache .pytest_cache .hypothesis .import_linter_cache
