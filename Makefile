PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
SOURCE = __init__.py __main__.py cli companions compiler editors grammar learning review runtime

.PHONY: demo test lint docs bench

demo: $(VENV)/installed
	$(BIN)/metatag demo

test: $(VENV)/installed-dev
	$(BIN)/python -m pytest -q -n auto

# mypy must see the checkout under the name that it is installed by.
lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	view=$$(mktemp -d) && trap 'rm -r "$$view"' EXIT && ln -s "$(CURDIR)" "$$view/metatag" && \
	MYPYPATH="$$view" $(BIN)/mypy --strict --explicit-package-bases $(addprefix "$$view"/metatag/,$(SOURCE))

docs: $(VENV)/installed-dev
	$(BIN)/python tests/support/commands_page.py

# Timings are of an ordinary install, since an editable one starts more slowly.
bench:
	$(PYTHON) -m venv .venv-bench
	rm -rf build
	.venv-bench/bin/pip install -q '.[bench]'
	for script in $(or $(ONLY),$(wildcard benchmarks/bench_*.py)); do .venv-bench/bin/python $$script || exit; done

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install -q -e .
	touch $@

$(VENV)/installed-dev: $(VENV)/installed
	$(BIN)/python -m pip install -q -e '.[dev]'
	touch $@
