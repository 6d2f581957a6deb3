# Every target sets up what it needs in .venv. docs/developing.md describes them.

ifeq ($(OS),Windows_NT)
BIN := .venv/Scripts
SYSTEM_PYTHON := python
else
BIN := .venv/bin
SYSTEM_PYTHON := python3
endif
# OpenBench passes the interpreter that it found as CC.
PYTHON ?= $(or $(filter python%,$(CC)),$(SYSTEM_PYTHON))
unexport CC CXX
# Set-up talks on standard error, so that `make run` puts only UCI on standard output.
INSTALL := "$(BIN)/python" -m pip install --quiet --no-input --constraint constraints.txt 1>&2
# `tune` offers every tunable as a UCI option.
VARIANT := release
BUILD_EXECUTABLE := "$(BIN)/python" -m shipping.executable --variant $(VARIANT) \
	$(if $(EVALFILE),--network "$(EVALFILE)")

.DEFAULT_GOAL := $(if $(EXE),one-file,help)
.PHONY: help run gui test lint format wheel exe one-file clean
.NOTPARALLEL:

help:
	@echo "make run       start the engine, which speaks UCI"
	@echo "make gui       open the board in the browser"
	@echo "make test      run the tests; TESTS= passes arguments to pytest"
	@echo "make lint      ruff, mypy and import-linter"
	@echo "make format    let ruff format and fix the code"
	@echo "make wheel     build the wheel in dist/"
	@echo "make exe       build the executable and its archive in dist/"
	@echo "make EXE=name  build the executable as one file, for OpenBench"
	@echo "make clean     remove build/, dist/ and .venv/"

run: .venv/has-engine
	@"$(BIN)/coachwhip"

gui: .venv/has-engine
	@"$(BIN)/coachwhip" gui

test: .venv/has-dev
	"$(BIN)/python" -m pytest -n auto --maxprocesses 8 --dist loadfile $(TESTS)

lint: .venv/has-dev
	"$(BIN)/ruff" check
	"$(BIN)/ruff" format --check
	"$(BIN)/mypy"
	"$(BIN)/lint-imports"

format: .venv/has-dev
	"$(BIN)/ruff" format
	"$(BIN)/ruff" check --fix

wheel: .venv/has-engine
	"$(BIN)/python" -m hatchling build --target wheel

exe: .venv/has-exe
	$(BUILD_EXECUTABLE)

one-file: .venv/has-exe
	$(BUILD_EXECUTABLE) --one-file "$(EXE)"

clean:
	rm -rf build dist .venv

.venv/pyvenv.cfg:
	@$(PYTHON) -c "import sys; sys.exit(None if (3, 11) <= sys.version_info < (3, 15) else \
		'The pinned packages need Python 3.11 to 3.14: try make PYTHON=python3.11')"
	@echo "Setting up .venv" 1>&2
	@$(PYTHON) -m venv .venv || { rm -f $@; exit 1; }

# Without build isolation, which would install numba a second time for the wheel's build hook.
.venv/has-engine .venv/has-exe .venv/has-dev: .venv/has-%: .venv/pyvenv.cfg pyproject.toml constraints.txt
	@$(INSTALL) hatchling editables
	@$(INSTALL) --no-build-isolation --editable ".$(if $(filter-out engine,$*),[$*])"
	@touch $@ .venv/has-engine
