# Every target first makes .venv and installs what it needs there.
PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: compare test test-slow lint reproduce bench reference pictures

compare: .venv/.installed  # the main job; pass options as ARGS="--runs 5"
	$(BIN)/animat compare $(ARGS)

test: .venv/.installed-dev
	$(BIN)/pytest -q -n auto --dist loadfile $(ARGS)

test-slow: .venv/.installed-dev  # full reproductions, installs, and kernels with their indices checked
	$(BIN)/pytest -q -m slow $(ARGS)
	NUMBA_BOUNDSCHECK=1 NUMBA_CACHE_DIR=.venv/checked $(BIN)/pytest -q tests/worlds tests/learners

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

reproduce: .venv/.installed
	for study in thornton reward-or-teacher pole-balancing hanoi multiplexer features aggregation harder-poles novelty; do \
		$(BIN)/animat reproduce $$study $(ARGS) || exit; \
	done

bench: .venv/.installed-dev
	$(BIN)/python -m benchmarks $(ARGS)

reference: .venv/.installed  # docs/reference, from the docstrings and the scenes' settings
	$(BIN)/python docs/make_reference.py

pictures: .venv/.installed  # docs/pictures, by the commands in docs/gallery.md
	$(BIN)/python docs/make_pictures.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) -e .
	touch $@

.venv/.installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) -e ".[dev]"
	touch $@ .venv/.installed
