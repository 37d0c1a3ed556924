version: "2"
run:
  tests: true
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - funlen
    - gocognit
    - gocritic
    - intrange
    - misspell
    - modernize
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    depguard:
      rules:
        # These packages may import only each other and what does no I/O, so none reaches I/O through another.
        pure:
          list-mode: strict
          files:
            - "${base-path}/loop/*.go"
            - "${base-path}/loop/view/**"
            - "${base-path}/state/*.go"
            - "${base-path}/state/words/**"
            - "${base-path}/state/lazy/**"
            - "${base-path}/gate/census/**"
            - "${base-path}/gate/source/**"
            - "${base-path}/gate/probe/saved/**"
            - "!$test"
          allow:
            - loopgate/loop$
            - loopgate/loop/view
            - loopgate/state$
            - loopgate/state/words
            - loopgate/state/lazy
            - loopgate/gate/census
            - loopgate/gate/source
            - loopgate/gate/probe/saved
            - github.com/BurntSushi/toml
            - github.com/agnivade/levenshtein
            - github.com/bmatcuk/doublestar/v4
            - github.com/sergi/go-diff
            - bytes
            - cmp
            - crypto/sha256
            - encoding/json
            - errors
            - fmt
            - hash
            - iter
            - maps
            - math
            - net/url
            - path$
            - reflect
            - regexp
            - slices
            - strconv
            - strings
            - sync
            - time
            - unicode
        # Imports run ui → loop → gate → adapters, with state and themes as leaves.
        product:
          files: ["$all", "!$test", "!${base-path}/internal/**"]
          deny:
            - { pkg: loopgate/internal, desc: test rigs are no part of the product }
        below-ui:
          files: ["${base-path}/{loop,gate,adapters,state,themes}/**", "!$test"]
          deny:
            - { pkg: loopgate/ui, desc: only main imports ui }
        below-loop:
          files: ["${base-path}/{gate,adapters,state,themes}/**", "!$test"]
          deny:
            - { pkg: loopgate/loop, desc: the method lies above this package }
        below-gate:
          files: ["${base-path}/{adapters,state,themes}/**", "!$test"]
          deny:
            - { pkg: loopgate/gate, desc: gate lies above this package }
        leaves:
          files: ["${base-path}/{state,themes}/**", "!$test"]
          deny:
            - { pkg: loopgate/adapters, desc: state and themes are leaves }
        screen:
          files: ["${base-path}/ui/**", "!${base-path}/ui/cli/**", "!$test"]
          deny:
            - { pkg: loopgate/adapters/git, desc: the screen reaches a run only through its Session }
    funlen:
      lines: 70
      statements: 45
      ignore-comments: true
    gocognit:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets:
      - std-error-handling
    rules:
      # A table of cases is as long as it needs to be.
      - path: _test\.go
        linters: [funlen]
formatters:
  enable:
    - gofmt
