name: artifact

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  regenerate:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: astral-sh/setup-uv@v7
        with:
          python-version: "3.11"
      - name: Install LaTeX, so that the tests compile the ledger
        run: |
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends texlive-latex-recommended
      - name: Test, rebuild from nothing and verify
        run: .ci/run
      - name: Upload the figures and the report
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: figures-and-report
          path: |
            figures/
            report.html
            results/notebooks/
