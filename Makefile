PYTHON ?= python3
# A folder of question sets, in the format that benchmarks/recall.py describes.
RETRIEVAL ?=
# Arguments for pytest, in `make test`, `quick`, `test-at` and `windows`.
ARGS ?=
# When `make test-at` starts.
AT ?= 2028-02-29T23:59+08:00
# What `make bench` runs, from benchmarks/.
BENCHMARKS ?= speed presence chats conversations months api pages
BIN := .venv/bin
WITH_NODE := PATH="$(CURDIR)/$(BIN):$(CURDIR)/.tools/node/bin:$$PATH"
# A strict editable install links each file, so it is redone when the list of files changes.
FILES := $(shell find server schemas storage examples -type f -not -path '*/__pycache__/*' | sort | cksum | cut -d' ' -f1)
INSTALLED := .venv/installed-$(FILES)
DEVELOPED := .venv/developed
# Or each process would compile its modules again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test quick test-at lint docs translations stress bench inspector browsers hosts windows

demo: $(INSTALLED)
	$(BIN)/inner-life demo

test: $(INSTALLED) $(DEVELOPED)
	$(BIN)/pytest -q -n 2 --dist worksteal $(ARGS)

# The first case of each quick test that needs no other process, with few generated inputs.
quick: $(INSTALLED) $(DEVELOPED)
	QUICK=1 $(BIN)/pytest -q -n 2 --dist worksteal $(ARGS)

# The tests, and every Python process that they start, at another date and hour.
test-at: $(INSTALLED) $(DEVELOPED)
	TEST_AT=$(AT) PYTHONPATH="$(CURDIR)/tests/time_travel" $(BIN)/pytest -q -n 2 $(ARGS)

lint: $(INSTALLED) $(DEVELOPED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy server schemas storage examples
	$(BIN)/lint-imports

docs: $(INSTALLED)
	$(BIN)/python docs/generate_tools.py

# Brings zh.po in step with the code, and compiles it. Translate what is new, and run this again.
translations: $(INSTALLED) $(DEVELOPED)
	$(BIN)/python tests/server/language/catalogue.py

stress: $(INSTALLED) $(DEVELOPED)
	STRESS=1 $(BIN)/pytest -q -s tests/faults
	$(BIN)/python benchmarks/growth.py

# A missed target fails it, but only after every benchmark has run.
bench: $(INSTALLED) $(DEVELOPED)
	sh tests/install_tools.sh peer
	$(if $(RETRIEVAL),,@echo "To score recall too: make bench RETRIEVAL=DIR")
	status=0; \
	for name in $(BENCHMARKS); do $(WITH_NODE) $(BIN)/python benchmarks/$$name.py || status=1; done; \
	for name in $(if $(RETRIEVAL),recall recollections); do $(BIN)/python benchmarks/$$name.py $(RETRIEVAL) || status=1; done; \
	exit $$status

inspector: $(INSTALLED) $(DEVELOPED)
	sh tests/install_tools.sh inspector
	$(WITH_NODE) $(BIN)/pytest -q -m inspector tests/outside

# The owner's pages under axe-core, and in the system's Firefox, which gets a network of its own. Linux only.
browsers: $(INSTALLED) $(DEVELOPED)
	sh tests/install_tools.sh browsers
	unshare -rn sh -c 'ip link set lo up && $(BIN)/pytest -q -m browsers tests/server/web/pages'

# In a network of their own, so that the hosts can reach only the scripted model. Linux only.
hosts: $(INSTALLED) $(DEVELOPED)
	sh tests/install_tools.sh hosts
	sh tests/install_tools.sh sillytavern
	sh tests/install_astrbot.sh
	$(WITH_NODE) unshare -rn sh -c 'ip link set lo up && $(BIN)/pytest -q -m hosts tests/outside'

# Under Wine, with Windows' own CPython. Linux on x86-64 only.
windows: $(INSTALLED) $(DEVELOPED)
	bash tests/windows/install.sh
	bash tests/windows/test.sh $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

$(INSTALLED): pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q --disable-pip-version-check -e . --config-settings editable_mode=strict
	rm -f .venv/installed-*
	touch $@

$(DEVELOPED): pyproject.toml | $(INSTALLED)
	$(BIN)/python -m pip install -q --disable-pip-version-check -e '.[dev]' --config-settings editable_mode=strict
	touch $@
