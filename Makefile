PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-lowest browser lint requirements

run: .venv/run-ready
	$(BIN)/python -m forest serve --open

test: .venv/test-ready browser
	$(BIN)/python -m pytest
	if command -v npm >/dev/null; then npm test; fi

# The quick tests, with the lowest version of each runtime dependency that pyproject.toml allows.
# anywidget is left out, since only a notebook imports it.
# The lowest scikit-learn passes options that newer versions of scipy deprecate.
LOWEST := .venv-lowest
test-lowest: .venv/test-ready
	$(BIN)/uv venv --quiet --clear --python 3.11 $(LOWEST)
	echo anywidget > $(LOWEST)/excludes.txt
	$(BIN)/uv pip install --quiet --python $(LOWEST) --resolution lowest-direct -r pyproject.toml --extra rivals \
		--excludes $(LOWEST)/excludes.txt
	$(BIN)/uv pip freeze --quiet --python $(LOWEST) > $(LOWEST)/constraints.txt
	$(BIN)/uv pip install --quiet --python $(LOWEST) --constraints $(LOWEST)/constraints.txt openpyxl pandas pillow pytest waitress
	$(LOWEST)/bin/python -m pytest -W ignore:scipy.optimize:DeprecationWarning \
		$(addprefix tests/,api cli data frontend golden interactive rendering server)

# The Chromium on PATH, else Debian's package, else Playwright's download.
HAS_CHROMIUM := { command -v chromium || command -v chromium-browser; } >/dev/null
APT_GET := $(if $(filter 0,$(shell id -u)),,sudo) env DEBIAN_FRONTEND=noninteractive apt-get -qq
browser: .venv/test-ready
	@$(HAS_CHROMIUM) \
		|| { grep -qs '^ID=debian' /etc/os-release && echo "Installing Debian's chromium package." \
			&& $(APT_GET) update && $(APT_GET) install -y --no-install-recommends chromium; } \
		|| $(BIN)/playwright install --with-deps chromium

# Also needs Node.js.
lint: .venv/test-ready node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	npm run check

# Pins what pyproject.toml asks for. Needs uv.
PIN := uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --no-header --no-annotate
requirements:
	$(PIN) --extra rivals -o requirements.txt
	$(PIN) --extra rivals --extra test --constraints requirements.txt -o tests/requirements.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed.")'
	$(PYTHON) -m venv .venv

.venv/run-ready: requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install -r requirements.txt
	touch $@

.venv/test-ready: tests/requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install -r tests/requirements.txt
	touch $@

node_modules: package-lock.json
	npm ci
	touch $@
