"""Prints the tables of docs/performance.md. Linux only; run it on an idle machine."""

import argparse
import tempfile
from functools import partial

from benchmarks import commands, library, peers

with tempfile.TemporaryDirectory() as folder:
    sections = {
        "peers": peers.steady_state,
        "first-call": partial(peers.first_call, folder),
        "formulas": library.formulas,
        "scaling": library.scaling,
        "threads": library.threads,
        "projections": library.projections,
        "calls": library.calls,
        "commands": partial(commands.command_line, folder),
        "workflow": partial(commands.workflow, folder),
    }
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=sections, default=sections)
    for name in parser.parse_args().only:
        sections[name]()
