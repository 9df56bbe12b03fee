# uvx pre-commit install
# The hooks run the versions in uv.lock, as .ci/run does.
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: uv run ruff check --fix --force-exclude
        language: system
        types_or: [python, jupyter]
      - id: ruff-format
        name: ruff format
        entry: uv run ruff format --force-exclude
        language: system
        types_or: [python, jupyter]
      - id: snakefmt
        name: snakefmt
        entry: uv run snakefmt
        language: system
        files: (^Snakefile|\.smk)$
      - id: notebook-outputs
        name: notebooks have no outputs
        entry: uv run jupyter nbconvert --clear-output --inplace
        language: system
        types: [jupyter]
      - id: imports
        name: imports flow one way
        entry: uv run lint-imports
        language: system
        files: ^src/
        pass_filenames: false
      - id: mypy
        name: mypy
        entry: uv run mypy
        language: system
        files: ^src/
        pass_filenames: false
