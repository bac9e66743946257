# `make demo` and `make test` each install what they lack: system packages, then a virtual environment.

export PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test bench chaos demo-packages test-packages clean
.NOTPARALLEL:

demo: demo-packages .venv/has-demo
	$(BIN)/cuctl demo

test: test-packages .venv/has-test
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/basedpyright
	$(BIN)/python -m compileall -q protocol supervisor workers
	$(BIN)/pytest --numprocesses 2

# An editable install starts more slowly than the one that users have.
bench: test-packages
	$(PYTHON) -m venv .venv/bench
	.venv/bench/bin/pip install --quiet . pytest cua-driver==0.37.0
	PATH="$(CURDIR)/.venv/bench/bin:$$PATH" python -m tests.benchmarks

chaos: test-packages .venv/has-test
	$(BIN)/python -m tests.chaos

demo-packages test-packages: %-packages:
	@scripts/install-packages $*

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/has-demo: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/has-test: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[test]'
	@touch $@ .venv/has-demo

clean:
	rm -rf .venv build dist *.egg-info cuctl-demo.png
