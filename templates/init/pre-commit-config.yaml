minimum_pre_commit_version: "3.2.0"
default_install_hook_types: [pre-commit, pre-merge-commit]
repos:
  - repo: local
    hooks:
      - id: infragen
        name: infragen
        entry: infragen render --hook
        language: system
        always_run: true
        pass_filenames: false
