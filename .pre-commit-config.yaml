minimum_pre_commit_version: "3.2.0"
default_install_hook_types: [pre-commit, pre-merge-commit]
repos:
  - repo: local
    hooks:
      - id: infragen
        name: infragen
        entry: cargo run --quiet -- render --hook
        language: system
        always_run: true
        pass_filenames: false
      - id: rustfmt
        name: rustfmt
        entry: cargo fmt --check
        language: system
        types: [rust]
        pass_filenames: false
