"""The summary and the figures' pages of Snakemake's report, from `workflow/report/`.

Only `snakemake --report` imports this, so a build pays nothing for it.
"""

import re
import tokenize
from collections.abc import Iterator
from html import escape, unescape
from pathlib import Path, PurePosixPath
from typing import Any

import pandas as pd
from docutils.core import publish_parts
from docutils.writers.html4css1 import Writer
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

from mirrorlab.pipeline.audit.chain import Chain, as_yaml
from mirrorlab.pipeline.config.plan import BuildPlan
from mirrorlab.pipeline.publish import markup
from mirrorlab.pipeline.publish.ledger import rows
from mirrorlab.pipeline.store import sources, storage
from mirrorlab.pipeline.store.frames import tidy_frames
from mirrorlab.pipeline.store.layout import PROJECT, SUMMARIES
from mirrorlab.pipeline.store.provenance import notes_of

MOST_ROWS = 2000
"""Of one table. The CSV has the rest."""
TAGS = {"plain": "{}", "super": "<sup>{}</sup>", "sub": "<sub>{}</sub>"}


class ReportPages:
    """Each page is HTML, within the reStructuredText that Snakemake asks for."""

    def __init__(self, plan: BuildPlan) -> None:
        """Refuses a build that is not current."""
        self._plan = plan
        broken = Chain.within(plan, "figures/manifest.json").broken()
        for file, problems in reversed(broken.items()):
            if file not in SUMMARIES["paper"]:  # The report shows nothing of it.
                command = plan.build.command()
                raise SystemExit(f"Error: {file} is stale ({problems[0]}). First run: {command}")
        self._checks = {n: plan.build.path / f"results/checks/{n}.nc" for n in plan.experiments}
        self._rows = {name: rows.stored_rows(check) for name, check in self._checks.items()}
        self._templates = Environment(
            loader=FileSystemLoader(PROJECT / "workflow/report"),
            autoescape=True,
            trim_blocks=True,
            undefined=StrictUndefined,
        )
        self._templates.globals |= {
            "figures": str(PurePosixPath(plan.build.folder, "figures")),
            "formulas": formulas,
            "explained": rows.explained,
            "measurement": rows.measurement,
        }

    def summary(self) -> str:
        stored = {row["id"]: row for own in self._rows.values() for row in own}
        ledger = [stored[row["id"]] for row in rows.ledger_of(self._plan.build.path)]
        page = self._templates.get_template("_summary.html").render(
            is_own_paper="own" in self._plan.requests["paper"].parameters,
            sections=rows.by_section(ledger),
            meanings=rows.MEANINGS,
            names=list(self._rows),
        )
        return raw(page)

    def figure(self, name: str) -> str:
        plan = self._plan
        chain = Chain.within(plan, name)
        page = self._templates.get_template("_figure.html").render(
            name=name,
            caption=caption(plan.experiments[name]["caption"]),
            notes="\n".join(notes_of(plan.build.path, name)).splitlines(),
            rows=self._rows[name],
            tables=self._tables(name),
            code=self._code(name, chain),
            settings=as_yaml(plan.requests[f"losses/{name}"].recorded_parameters()["settings"]),
            trace=chain.describe(with_settings=False),
        )
        return raw(page)

    def _tables(self, name: str) -> Iterator[dict[str, Any]]:
        for key, dataset in storage.read(self._checks[name]).items():
            meanings = {n: each.attrs.get("long_name", "") for n, each in dataset.variables.items()}
            for title, frame in tidy_frames({key: dataset}).items():
                shown = frame.head(MOST_ROWS).itertuples(index=False, name=None)
                yield {
                    "name": title,
                    "size": len(frame),
                    "columns": {column: meanings.get(column, "") for column in frame},
                    "rows": [list(map(_cell, row)) for row in shown],
                }

    def _code(self, name: str, chain: Chain) -> dict[str, str]:
        """The files of the experiment's class and its `draw`, and the rest of a built-in one."""
        recorded = {file for link in chain.links if link.record for file in link.record["code"]}
        kind = self._plan.requests[f"checks/{name}"].parameters["kind"].partition(":")[0]
        files = []
        for module in (kind, self._plan.requests[f"figures/{name}"].parameters["plot"]):
            ending = re.compile(rf"(^|/){module.replace('.', '/')}(/__init__)?\.py$")
            files += sorted(filter(ending.search, recorded), key=len)[:1]
        if kind.startswith("mirrorlab."):
            pattern = str(PurePosixPath(files[0]).with_name("[!_]*.py"))
            files += sorted(file for file in recorded if PurePosixPath(file).match(pattern))
        root = self._plan.build.root
        return {file: _highlighted(sources.locate(file, root)) for file in dict.fromkeys(files)}


def formulas(text: str) -> str:
    """Text as HTML, with its powers and subscripts set.

    >>> formulas("x₁ < T^(2/3)")
    'x<sub>1</sub> &lt; T<sup>2/3</sup>'
    """
    return "".join(TAGS[style].format(escape(run)) for style, run in markup.typeset(text))


def caption(text: str) -> str:
    """reStructuredText as HTML, with the formulas outside its literals set."""
    options = markup.PARSER | {"doctitle_xform": False, "initial_header_level": 2}
    html = publish_parts(text, writer=Writer(), settings_overrides=options)["body"]
    pieces = re.split(r"(<tt.*?</tt>|<pre.*?</pre>|<[^>]*>)", html, flags=re.DOTALL)
    pieces[::2] = (formulas(unescape(piece)) for piece in pieces[::2])
    return "".join(pieces)


def raw(html: str) -> str:
    """HTML as reStructuredText, whose parser takes no line of over 10,000 characters."""
    lines = [
        re.sub(r"(?><[^>]*>|&[#\w]+;|.){200}", "\\g<0><wbr\n   >", line) if line[2000:] else line
        for line in html.splitlines()
    ]
    return "\n   ".join([".. raw:: html\n", *lines]) + "\n"


def _highlighted(path: Path) -> str:
    """Snakemake's page has the colours of the class "source"."""
    with tokenize.open(path) as source:
        return highlight(source.read(), PythonLexer(), HtmlFormatter(cssclass="source"))


def _cell(value: Any) -> str:
    if pd.isna(value):
        return ""
    is_number = pd.api.types.is_float(value)
    return f"{value + 0.0:.6g}".replace("-", "−") if is_number else str(value)
