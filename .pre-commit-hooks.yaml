- id: infragen
  name: infragen
  description: Renders the staged config/, and fails unless the output is staged too.
  entry: infragen render --hook
  # With `rust`, pre-commit would ignore Cargo.lock. This builds the wheel of pyproject.toml, which keeps to it.
  language: python
  # A deleted file is passed to no hook, and changes the output as much as a new one.
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
