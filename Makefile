MAKEFLAGS += --no-print-directory

# Outside the checkout, so that a second clone does not compile Qdrant and llama.cpp again.
SMARTFARM_CACHE_DIR ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/smartfarm
CARGO_TARGET_DIR ?= $(SMARTFARM_CACHE_DIR)/target
export SMARTFARM_CACHE_DIR CARGO_TARGET_DIR

# Always the whole workspace and one profile: anything else resolves features anew and rebuilds.
CARGO_FLAGS := --workspace --release --locked
BINARY := $(CURDIR)/target/release/smartfarm

.PHONY: run build dist test test-system test-web test-firefox test-peers test-home-assistant test-faults lint lint-peers compare measure-edge fuzz schemas binary tools

## Start the system with the sample farm. Flags for `smartfarm up` go in ARGS.
run: binary
	@exec "$(BINARY)" up --sample $(ARGS)

## Build, fetch the servers and models, and print the binary's path.
build: binary
	@"$(BINARY)" setup >&2
	@echo "$(BINARY)"

## Pack the binary, the manual and the deployment files into dist/, and print the package's path.
dist: binary
	@scripts/make-dist "$(BINARY)"

## Run the tests whose names hold FILTER, or all of them. FILTER=web runs those in the browser,
## and FILTER=peers those of eval/peers.
ifneq ($(filter web peers,$(FILTER)),)
test: test-$(FILTER)
else
test: binary web/node_modules
	@scripts/install-tools test
	@scripts/run-tests "$(BINARY)" "$(FILTER)" $(CARGO_FLAGS)
ifeq ($(FILTER),)
	SMARTFARM_BINARY="$(BINARY)" npm --prefix web test
	@$(MAKE) test-peers
endif
endif

## Run only the system tests whose names hold FILTER. No unit test is built.
test-system: binary
	@scripts/install-tools test
	@scripts/run-tests "$(BINARY)" "$(FILTER)" $(CARGO_FLAGS) --test system

## Run the browser tests on the web app's sources, with the binary that was last built. Playwright's flags go in ARGS.
test-web: web/node_modules
	@test -x "$(BINARY)" || $(MAKE) build
	@scripts/install-tools test
	npm --prefix web run build
	SMARTFARM_BINARY="$(BINARY)" SMARTFARM_WEB_FOLDER="$(CURDIR)/web/dist" npm --prefix web test -- $(ARGS)

## The same in Firefox, which micromamba fetches: Debian's is too old for the tests of downloads. It is no part of `make test`.
test-firefox: FIREFOX := $(SMARTFARM_CACHE_DIR)/tools/firefox
test-firefox:
	@scripts/install-tools test
	@test -x "$(FIREFOX)/bin/firefox" || micromamba create --yes --quiet --prefix "$(FIREFOX)" --override-channels --channel conda-forge 'firefox>=157'
	@PATH="$(FIREFOX)/bin:$$PATH" SMARTFARM_BROWSER=firefox $(MAKE) test-web

test-peers: binary
	@python=$$(scripts/python-env dev) && cd eval/peers && SMARTFARM_BINARY="$(BINARY)" "$$python" -m pytest --quiet

## Have a real Home Assistant discover a zone. It needs Python 3.14 or micromamba, and is no part of `make test`.
test-home-assistant: binary
	@python=$$(scripts/python-env home-assistant) && cd eval/peers && SMARTFARM_BINARY="$(BINARY)" "$$python" -m pytest --quiet -p homeassistant neighbours/home_assistant.py

lint: tools web/node_modules
	@scripts/install-tools lint
	cargo fmt --all --check
	rustfmt --check --edition 2024 fuzz/src/main.rs
	shellcheck .ci/run scripts/*
	scripts/check-tests-run
	npm --prefix web run lint
	@$(MAKE) lint-peers
	cargo clippy $(CARGO_FLAGS) --all-targets -- --deny warnings

lint-peers:
	python=$$(scripts/python-env dev) && cd eval/peers && "$$python" -m ruff format --check && "$$python" -m ruff check && "$$python" -m mypy
	python=$$(scripts/python-env dev) && cd eval/training && "$$python" -m ruff format --check && "$$python" -m ruff check && "$$python" -m mypy

## Measure it beside its peers. The flags, of which --data is needed, go in ARGS: see docs/measuring.md.
compare: binary
	@python=$$(scripts/python-env torch) && PYTHONPATH=eval/peers exec "$$python" -m peers --binary "$(BINARY)" $(ARGS)

## Score the edge profile's answers to a sample of the growers' questions, over the guides in GUIDES. Flags go in ARGS.
measure-edge: binary
	"$(BINARY)" eval greenhouse "$(GUIDES)" --models edge --limit 60 $(ARGS)

## Make 2,000 faults, with network partitions, in pieces of 100. It needs root, and leaves out the pieces that have passed.
test-faults: SEEDS ?= $(shell seq 20)
test-faults: AT_ONCE ?= 5
test-faults: binary
	@"$(BINARY)" setup --models small --llm-model HuggingFaceTB/SmolLM2-135M-Instruct --vision-model HuggingFaceTB/SmolVLM-256M-Instruct >&2
	@tests=$$(cargo test $(CARGO_FLAGS) --test system --no-run --message-format json | sed -n 's/.*"executable":"\([^"]*\/system-[^"]*\)".*/\1/p') && \
	scripts/run-faults "$$tests" $(AT_ONCE) $(SEEDS)

## Run each reader, or those in ARGS, under a fuzzer for ten minutes.
fuzz: tools
	scripts/fuzz 600 $(ARGS)

## Write the JSON Schema, AsyncAPI and OpenAPI files again, and the weights of the classifiers in libs/facts.
schemas: binary
	UPDATE_SCHEMAS=1 cargo test $(CARGO_FLAGS) generated_files_are_current

binary: tools
	@cargo build $(CARGO_FLAGS)
	@mkdir -p "$(dir $(BINARY))"
	@cmp -s "$(CARGO_TARGET_DIR)/release/smartfarm" "$(BINARY)" || install "$(CARGO_TARGET_DIR)/release/smartfarm" "$(BINARY)"

tools:
	@scripts/install-tools build
	@scripts/claim-target-dir

web/node_modules: web/package-lock.json
	npm --prefix web ci --ignore-scripts --no-audit --no-fund
	@touch $@
