PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALLED := $(VENV)/.installed
# Without the extras, which are a large download.
BASE := $(VENV)/.base

.PHONY: demo test test-all lint docs install

demo: $(BASE)
	$(BIN)/tabletop train terraforming_mars_v0 --algorithm value --steps 8000 --against heuristic --eval-games 60

test: CHOSEN := -m 'not slow'
test test-all: $(INSTALLED)
	$(BIN)/tabletop compile
	$(BIN)/pytest -n auto --maxprocesses 4 --dist worksteal $(CHOSEN)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(INSTALLED)
	$(BIN)/mkdocs build --strict

install: $(INSTALLED)

$(INSTALLED): EXTRAS := [dev]
$(BASE) $(INSTALLED): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Needs Python 3.11 or later: make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.$(EXTRAS)'
	touch $@
