export QUORATE_BIN := $(CURDIR)/.tools/quorate
# The linter's cache holds file paths, so sharing it with another checkout gives false reports.
export GOLANGCI_LINT_CACHE := $(CURDIR)/.tools/lint-cache

GOLANGCI_LINT ?= go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
GO_TEST := go run ./tools/withpostgres go test -count=1
BROWSER := $(shell command -v chromium || command -v chromium-browser || command -v google-chrome)
NPM := $(shell command -v npm)
NODE_MODULES := e2e/node_modules web/node_modules

.PHONY: help binary test test-go test-clients test-race test-long lint generate verify bench release

help: ## List these commands
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "%-14s%s\n", $$1, $$2 }' Makefile

binary:
	go build -o "$(QUORATE_BIN)" .

%/node_modules: %/package-lock.json
	cd $* && npm ci --no-audit --no-fund
	touch $@

test: test-go test-clients ## Run the tests; says which it had to skip

test-go: binary ## Run the Go tests, on SQLite and PostgreSQL
	$(GO_TEST) ./...

ifneq ($(and $(NPM),$(BROWSER)),)
test-clients: binary $(NODE_MODULES) ## Run the tests with npm clients, Chromium and Firefox
	cd e2e && npm test
	cd web && npm test
else
test-clients:
	@echo "SKIPPED: the tests with npm clients and the console's, because they need npm and chromium on PATH."
	@test -z "$$CI"
endif

# These long tests make one call at a time, so the race detector would only make them slow.
SEQUENTIAL_TESTS := TestStoreAgreesWithTheRules|TestFindingAgreesWithAPlainModel|TestEveryOperationServesOnlyThoseItShould

test-race: binary ## Run the concurrent packages' tests under the race detector
	$(GO_TEST) -race -skip '$(SEQUENTIAL_TESTS)' ./store/... ./internal/service/... ./internal/app/... ./internal/client/mcp ./graph ./graph/limits ./graph/model ./graph/transport

test-long: binary ## Run the long form of the property, crash and fault tests
	$(GO_TEST) -timeout 1h ./internal/core/approval -rapid.checks 1000
	$(GO_TEST) -timeout 1h ./store -rapid.checks 40
	QUORATE_TEST_LONG=1 $(GO_TEST) -timeout 1h -v ./e2e

lint: $(NODE_MODULES) ## Run the linters, which include go vet, and the type checker
	$(GOLANGCI_LINT) run ./...
	cd bench && $(GOLANGCI_LINT) run ./...
	e2e/node_modules/.bin/eslint --config e2e/eslint.config.mjs --ignore-pattern '**/third_party/' e2e examples graph
	cd web && npm run typecheck && npm run lint

generate: web/node_modules ## Write the generated code and docs, and build the console
	go generate ./...
	cd bench && go generate ./...
	cd web && npm run generate && npm run build

verify: generate ## Fail if what is committed differs from what generate writes
	go mod tidy -diff
	cd bench && go mod tidy -diff
	@test -z "$$(git status --porcelain)" || { git status --short; echo "These differ from the last commit: run make generate and commit them."; exit 1; }

bench: ## Compare Quorate's speed with similar systems
	cd bench && go run .

release: ## Build the archives in dist/, as in: make release VERSION=v1.1.0
	go run ./tools/release $(VERSION)
