# ONNX Runtime has no build for a later Python than .python-version names. The rest runs on any later one.
PYTHON ?= $(shell command -v python$(shell cat .python-version) || echo python3)
BIN = .venv/bin

QUICK_TESTS = tests/reading/test_reading.py tests/reading/test_exports.py tests/training/test_estimator.py \
	tests/workflow/test_results.py

.PHONY: run test test-lowest lint bench

run: .venv/with-run
	$(BIN)/snakemake --cores 4

test: .venv/with-test $(if $(TEXTSWEEP_TEST_EMBEDDINGS),.venv/with-encoders)
	$(BIN)/pytest -n 2 --dist loadfile

test-lowest: .venv/with-lint
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv/lowest
	$(BIN)/uv pip install --quiet --python .venv/lowest --resolution lowest-direct --editable ".[test]"
	.venv/lowest/bin/pytest -n 2 --dist loadfile $(QUICK_TESTS)

lint: .venv/with-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/lint-imports

bench: .venv/with-bench
	$(BIN)/python -m benchmarks $(ONLY)

.venv/with-test: EXTRAS = [test]
.venv/with-encoders: EXTRAS = [finetune,test-encoders]
.venv/with-lint: EXTRAS = [embeddings,lint]
.venv/with-bench: EXTRAS = [finetune,bench]
.venv/with-%: pyproject.toml constraints.txt
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".$(EXTRAS)"
	touch $@
