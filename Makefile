# A thin wrapper over the patclass command. Each target installs what it needs.
#   make report SEED=7 ARGS="--train-sizes 200,200,200"

PYTHON ?= python3
EXTRA ?= test

# Use the active conda environment if it was made from environment.yml, and otherwise .venv.
ifneq ($(and $(CONDA_PREFIX),$(shell test -x "$(CONDA_PREFIX)/bin/patclass" && echo yes)),)
ENVIRONMENT := $(CONDA_PREFIX)
else
ENVIRONMENT := $(CURDIR)/.venv
endif
RUN := "$(ENVIRONMENT)/bin/python"
PATCLASS := "$(ENVIRONMENT)/bin/patclass"
STAMP = "$(ENVIRONMENT)/.patclass-installed-$(EXTRA)"
CHECK_VERSION := -c 'import sys, pip; sys.exit(sys.version_info < (3, 15))' 2>/dev/null

.PHONY: report test lab lab-zh bench bands faults notebooks messages pins setup

report: setup
	$(PATCLASS) report $(if $(SEED),--seed $(SEED)) $(ARGS)

test: setup
	$(RUN) -m pytest --nbval --numprocesses auto --maxprocesses 4 $(ARGS)

lab: setup
	$(RUN) -m jupyterlab $(ARGS)

# init writes only missing files, so the work saved in course-zh/ is kept.
lab-zh: setup
	$(PATCLASS) init course-zh --language zh
	cd course-zh && $(RUN) -m jupyterlab $(ARGS)

bench: setup
	$(RUN) -m benchmarks $(ARGS)

bands: setup
	$(RUN) -m scripts.measure_bands $(ARGS)

faults: setup
	$(RUN) -m tests.faults $(ARGS)

notebooks: EXTRA = dev
notebooks: setup
	$(RUN) -m scripts.refresh_notebooks notebooks/*.ipynb notebooks/extras/*.ipynb

messages: setup
	$(RUN) -m scripts.update_messages

# Pins the latest release of every library, for all operating systems.
pins: EXTRA = dev
pins: setup
	$(RUN) -m uv pip compile pyproject.toml --all-extras --universal --upgrade --quiet --no-annotate \
		--python-version 3.15 --custom-compile-command "make pins" --output-file constraints.txt

# The stamp holds this directory's path, pyproject.toml and the pins: a change to any of them installs again.
setup:
	@set -e; print_state() { pwd; cat pyproject.toml constraints.txt; }; \
	if print_state | cmp -s - $(STAMP); then exit 0; fi; \
	if ! $(RUN) $(CHECK_VERSION); then \
		if [ "$(ENVIRONMENT)" = "$(CONDA_PREFIX)" ]; then \
			echo "Python 3.15 or newer is required. Run: conda env update --prune -f environment.yml" >&2; \
			exit 1; fi; \
		"$(PYTHON)" -c 'import sys; sys.exit(sys.version_info < (3, 15))' 2>/dev/null || { \
			echo "Python 3.15 or newer is required, and $(PYTHON) is not. Name one: make PYTHON=python3.15" >&2; \
			exit 1; }; \
		"$(PYTHON)" -m venv --clear .venv; \
	fi; \
	echo "Installing into $(ENVIRONMENT)" >&2; \
	$(RUN) -m pip install --quiet --disable-pip-version-check --constraint constraints.txt \
		--build-constraint constraints.txt --editable ".[$(EXTRA)]" >&2; \
	print_state > $(STAMP)
