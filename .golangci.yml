version: "2"
run:
  build-tags: [e2e, corpora]
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - durationcheck
    - errorlint
    - exhaustive
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
  settings:
    exhaustive:
      default-signifies-exhaustive: true
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [std-error-handling]
    rules:
      # Tests misspell words on purpose, for the sandbox to find.
      - {path: _test\.go, linters: [misspell]}
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [tidegate]
