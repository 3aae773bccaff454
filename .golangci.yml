version: "2"
linters:
  default: standard
  enable: [errorlint, misspell, revive, unconvert, unparam]
  settings:
    misspell:
      mode: restricted
    staticcheck:
      # Errors are sentences for students, and often open with a name.
      checks: [all, -ST1005]
      dot-import-whitelist: [github.com/simsh/simsh/cmd/simsh/internal/browsertest]
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: receiver-naming
        - name: indent-error-flow
        - name: unused-parameter
  exclusions:
    presets: [std-error-handling]
