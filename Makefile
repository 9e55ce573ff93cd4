PYTHON ?= $(shell command -v python3 || command -v python)
UV_VERSION := 0.13.15
UV := .tools/bin/uv
BIN := .venv/bin

export RASA_TELEMETRY_ENABLED := false

.PHONY: setup demo test lint pins

setup: .venv/.installed

demo: setup
	@exec $(BIN)/python bot_example/demo.py

test: setup
	$(BIN)/python -m pytest

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Run after changing the dependencies in pyproject.toml.
pins: $(UV)
	$(UV) pip compile --quiet pyproject.toml --all-extras --python-version 3.10 \
		--no-header --no-annotate --output-file constraints.txt

# pyenv, if it is in use, would refuse to run a Python that .python-version doesn't name.
$(UV):
	cd / && $(PYTHON) -m pip install --quiet --disable-pip-version-check --upgrade \
		--target "$(CURDIR)/.tools" uv==$(UV_VERSION)

# Rasa 3.6 needs Python 3.10. uv finds one, or else downloads one.
$(BIN)/python: | $(UV)
	@$(UV) venv --quiet --allow-existing --python 3.10 .venv || { \
		echo "Rasa needs Python 3.10, and none could be found or downloaded."; \
		echo "Install it (python.org, 'pyenv install 3.10' or your package manager) and run make again."; \
		exit 1; }

.venv/.installed: pyproject.toml constraints.txt | $(UV) $(BIN)/python
	@echo "Installing Rasa, torch and the rest into .venv."
	$(UV) pip install --quiet --python $(BIN)/python --constraint constraints.txt --editable '.[rasa,remote,demo,dev]'
	@touch $@
