# Short commands over CMake, which is the real build. `make help` lists them.

BUILD ?= build
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
NEED ?= tools/need
CMAKE_FLAGS ?=

configure = cmake -S . -B $(BUILD) --log-level=WARNING $(CMAKE_FLAGS)
build = MAKEFLAGS=--no-print-directory cmake --build $(BUILD) --parallel $(JOBS)

.PHONY: all run test bench install package two-files web web-demo docs lint fuzz platforms clean help
.NOTPARALLEL:

all: ## Build the libraries and build/thud
	@$(NEED) build
	@$(configure)
	@$(build) --target thud_products

run: all ## Play the game; with no display, a bot plays it
	@$(BUILD)/thud play

test: ## Build and run the tests
	@$(NEED) build test
	@$(configure)
	@$(build)
	@ctest --test-dir $(BUILD) --parallel $(JOBS) --output-on-failure --no-tests=error

bench: ## Run the benchmark, beside whichever other engines are installed
	@$(NEED) build bench
	@$(configure)
	@$(build) --target thud_bench
	@$(BUILD)/bench/thud_bench

install: all ## Install under /usr/local, or under PREFIX=FOLDER
	@cmake --install $(BUILD) $(if $(PREFIX),--prefix $(PREFIX))

package: all ## Make a .deb and a .tar.gz in build/
	@$(NEED) package
	@cd $(BUILD) && cpack

two-files: ## Write build/two-files/thud.c and thud.h; needs CMake alone
	@cmake -D OUTPUT=$(BUILD)/two-files -P cmake/two_files.cmake
	@ls $(BUILD)/two-files/thud.[ch]

web: ## Write the npm package, build/web/thud-*.tgz, and build/web/thud-run
	@$(NEED) web
	@cd web && { [ node_modules/.package-lock.json -nt package-lock.json ] || npm ci; }
	@node web/scripts/build.js $(BUILD)/web

web-demo: web ## Build the page to play, in build/web/demo/, and serve it on this machine
	@cd web && npx vite build demo --outDir $(abspath $(BUILD))/web/demo
	@cd web && npx vite preview demo --outDir $(abspath $(BUILD))/web/demo

docs: ## Write the API reference to build/reference/
	@$(NEED) docs
	@mkdir -p $(BUILD)
	@BUILD=$(BUILD) doxygen

lint: ## Check the format, clang-tidy's findings and the includes between layers
	@$(NEED) build test lint
	@$(configure)
	@tools/check-layers
	@BUILD=$(BUILD) JOBS=$(JOBS) tools/lint

fuzz: ## Run each fuzz target for ten minutes, or for SECONDS=N
	@$(NEED) build clang
	@BUILD=$(BUILD) JOBS=$(JOBS) tools/fuzz $(SECONDS)

platforms: ## Run the core's tests and compare hashes on Windows, under Wine, and on WebAssembly
	@$(NEED) build platforms
	@$(configure)
	@$(build) --target one_result
	@BUILD=$(BUILD) JOBS=$(JOBS) tools/check-platforms

clean: ## Delete build/
	@rm -rf $(BUILD) web/dist web/src/generated

help: ## Show this list
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-10s %s\n", $$1, $$2 }' Makefile
