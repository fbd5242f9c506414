PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test lint bundle messages pins

run: $(VENV)/.installed
	$(BIN)/tomori serve $(ARGS)

test: $(VENV)/.installed-dev
	$(BIN)/pytest -n auto --maxprocesses 4 $(ARGS)

lint: $(VENV)/.installed-dev frontend/node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/tomori makemigrations --check --dry-run
	cd frontend && npm run --silent lint && npm run --silent typecheck

bundle: frontend/node_modules
	cd frontend && npm run --silent build

# After a change to any text. The front end's is read from the bundle, since xgettext cannot read TypeScript.
MESSAGES := $(BIN)/tomori makemessages -l pt_BR -l fr --no-location --no-obsolete --no-wrap -v0 \
	$(addprefix -i ,frontend tests benchmarks data dist flow.js libraries.js react.js)
messages: $(VENV)/.installed-dev
	$(MESSAGES) -d django
	$(MESSAGES) -d djangojs
	sed -i.old '/^"POT-Creation-Date/d' tomori/locale/*/*/*.po && rm tomori/locale/*/*/*.old
	for po in tomori/locale/*/*/*.po; do msgfmt --check-format -o $${po%.po}.mo $$po || exit 1; done

# After a change to the dependencies in pyproject.toml.
COMPILE := $(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --no-header --no-annotate
pins: $(VENV)/.installed-dev
	$(COMPILE) -o requirements.txt
	$(COMPILE) --all-extras -c requirements.txt -o requirements-dev.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Tomori needs Python 3.11 or later: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: requirements.txt | $(BIN)/python
	@echo "Installing Tomori into $(VENV). This takes about a minute, once."
	$(BIN)/python -m pip install --quiet -r requirements.txt -e .
	@touch $@

$(VENV)/.installed-dev: requirements-dev.txt $(VENV)/.installed
	$(BIN)/python -m pip install --quiet -r requirements-dev.txt
	@touch $@

frontend/node_modules: frontend/package-lock.json
	cd frontend && npm ci
	@touch $@
