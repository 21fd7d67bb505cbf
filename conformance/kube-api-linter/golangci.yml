# The default rules, with pointers only where they are needed, and with no finding held back.
version: "2"
linters:
  default: none
  enable: [kubeapilinter]
  settings:
    custom:
      kubeapilinter:
        type: module
        settings:
          lintersConfig:
            optionalfields:
              pointers:
                preference: WhenRequired
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
  uniq-by-line: false
