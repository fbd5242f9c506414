PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test lint bundle messages references pins

run: $(VENV)/.installed
	$(BIN)/tomori serve $(ARGS)

test: $(VENV)/.installed-dev
	$(BIN)/pytest -n auto --maxprocesses 4 --maxschedchunk 1 $(ARGS)

lint: $(VENV)/.installed-dev frontend/node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/tomori makemigrations --check --dry-run
	cd frontend && npm run --silent lint && npm run --silent typecheck

bundle: frontend/node_modules
	cd frontend && npm run --silent build

# After a change to any text: adds it to the .po files, and compiles them.
LANGUAGES := pt_BR fr
PLAIN := --no-location --no-wrap
messages: $(VENV)/.installed-dev frontend/node_modules
	$(BIN)/tomori makemessages $(addprefix -l ,$(LANGUAGES)) $(addprefix -i ,frontend tests benchmarks data) -v0 $(PLAIN)
	cd frontend && node messages.js > node_modules/messages.pot
	set -e; for folder in $(LANGUAGES:%=tomori/locale/%/LC_MESSAGES); do \
		msgmerge --quiet -o $$folder/djangojs.po $$folder/djangojs.po frontend/node_modules/messages.pot; \
		for po in $$folder/*.po; do \
			grep -v '^"POT-Creation-Date' $$po | msgattrib $(PLAIN) --no-obsolete --clear-previous > $$po.new; \
			mv $$po.new $$po; \
			msgfmt --check-format -o $${po%.po}.mo $$po; \
		done; \
	done

references: $(VENV)/.installed frontend/node_modules
	$(BIN)/tomori spectacular --format openapi-json --fail-on-warn | (cd frontend && node api-types.js > node_modules/apiTypes.ts)
	mv frontend/node_modules/apiTypes.ts frontend/src/shared/
	$(BIN)/tomori card-reference > docs/cards.md
	$(BIN)/tomori settings-reference > docs/settings.md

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
