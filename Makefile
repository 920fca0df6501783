PYTHON ?= python3
BIN = .venv/bin

.PHONY: run test lint bench

run: .venv/with-run
	$(BIN)/snakemake --cores 4

test: .venv/with-test $(if $(TEXTSWEEP_TEST_EMBEDDINGS),.venv/with-embeddings)
	$(BIN)/pytest -n 2 --dist loadfile

lint: .venv/with-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/lint-imports

bench: .venv/with-bench
	$(BIN)/python -m benchmarks $(ONLY)

.venv/with-test: EXTRAS = [test]
.venv/with-embeddings: EXTRAS = [embeddings]
.venv/with-lint: EXTRAS = [embeddings,lint]
.venv/with-bench: EXTRAS = [embeddings,bench]
.venv/with-%: pyproject.toml constraints.txt
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".$(EXTRAS)"
	touch $@
