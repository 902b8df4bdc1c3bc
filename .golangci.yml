version: "2"
linters:
  default: standard
  enable:
    - errorlint
    - misspell
    - nolintlint
    - unconvert
  exclusions:
    generated: lax
    presets:
      - std-error-handling
    paths:
      - node_modules
formatters:
  enable:
    - gofmt
