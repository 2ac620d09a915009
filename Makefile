PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin
DEMO := --config .demo/config.json

.PHONY: demo test lint benchmark

demo: .venv/installed
	rm -rf .demo
	$(BIN)/oled ingest run importers/samples --init $(DEMO)
	$(BIN)/oled check $(DEMO)
	$(BIN)/oled report spending $(DEMO)
	$(BIN)/oled report networth $(DEMO)
	@echo "The ledger is in .demo/ledger. Next: $(BIN)/oled questions list $(DEMO)"

test: .venv/installed
	$(BIN)/pytest -n auto

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: .venv/installed
	$(BIN)/python -m benchmarks.commands
	$(BIN)/python -m benchmarks.servers

.venv/installed: pyproject.toml constraints.txt .python-version
	$(PYTHON) -m venv --clear .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	$(BIN)/python -m compileall -q oled_bean
	touch $@
