# Each runs on every commit, since a file that is deleted changes the output too.
- id: typekube-generate
  name: typekube generate
  description: Writes the files that typekube.toml lists
  entry: typekube generate
  language: rust
  pass_filenames: false
  always_run: true

- id: typekube-check
  name: typekube generate --check
  description: Fails if a generated file is stale or orphaned
  entry: typekube generate --check
  language: rust
  pass_filenames: false
  always_run: true

- id: typekube-lint
  name: typekube lint
  description: Checks the API types for mistakes and against Kubernetes' conventions
  entry: typekube lint
  language: rust
  pass_filenames: false
  always_run: true
