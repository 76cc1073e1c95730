PYTHON ?= python3.12
BLENDER_PYTHON ?= 3.11
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: demo test lint bench test-tools

demo: .venv/installed
	$(BIN)/gravitate run solar --for 165y --out solar-system.png

test: .venv/installed-dev
	$(BIN)/pytest -q -n auto

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks $(TOPICS)

# What the tests of exports and of UPBGE need besides Blender. Without it they skip.
test-tools: .venv/blender/installed
	npm ci --silent --prefix tests/files/export/validator

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(INSTALL) -e .
	touch $@

.venv/installed-dev: .venv/installed
	$(INSTALL) -e ".[dev]"
	touch $@

# The dependencies again, for the Python inside Blender.
.venv/blender/installed: .venv/installed
	rm -rf .venv/blender
	$(INSTALL) --python-version $(BLENDER_PYTHON) --only-binary :all: --target .venv/blender/modules .
	touch $@
