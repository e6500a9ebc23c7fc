PYTHON ?= python3
BIN := .venv/bin
NEW_ENOUGH := import sys; sys.exit(sys.version_info < (3, 11))
TOO_OLD = Hashmark needs Python 3.11 or later, and $(PYTHON) is $$($(PYTHON) --version 2>&1). \
	Name another, as in: make demo PYTHON=python3.12

# An environment that an older Python left is made afresh.
ifneq ($(shell $(BIN)/python -c '$(NEW_ENOUGH)' 2>/dev/null && echo sound),sound)
.PHONY: $(BIN)/pip .venv/installed .venv/installed-dev
endif

# The tests and the benchmark start hundreds of processes, which would each compile the source.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint bench docs

demo: .venv/installed
	@$(BIN)/hashmark demo

# One process more than two cores, since the tests of the app spend much of their time waiting.
test: .venv/installed-dev
	$(BIN)/pytest --numprocesses 3 --dist worksteal

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: .venv/installed-dev
	$(BIN)/python -m tests.benchmarks $(ARGS)

# The generated pages and the screenshots.
docs: .venv/installed-dev
	$(BIN)/python -m tests.manual

$(BIN)/pip:
	@$(PYTHON) -c '$(NEW_ENOUGH)' || { echo "$(TOO_OLD)" >&2; exit 1; }
	$(PYTHON) -m venv --clear .venv

.venv/installed: pyproject.toml requirements.lock | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint requirements.lock --editable .
	@touch $@

.venv/installed-dev: pyproject.toml requirements.lock | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint requirements.lock --editable '.[dev]'
	@touch $@ .venv/installed
