# `snakemake --cores 8` rebuilds every figure and table. See docs/workflow.md.

import re
import sys

from mirrorlab.pipeline.report import Report
from mirrorlab.pipeline.workflow import Workflow

build = Workflow.prepare(workflow)
JOB = (
    "PYTHONHASHSEED=0 {sys.executable:q} -m mirrorlab.pipeline.job"
    " {input.order:q} {threads} >{log:q} 2>&1"
)
config["report"] = Report(build.plan, Path(workflow.basedir, "workflow/report"))


report: "workflow/report/_workflow.rst"


localrules:
    ledger,
    manifest,


wildcard_constraints:
    name="|".join(map(re.escape, build.plan.kinds)),
    algorithm="[^/]+",


rule all:
    input:
        build.targets(),


include: "workflow/rules/losses.smk"
include: "workflow/rules/runs.smk"
include: "workflow/rules/checks.smk"
include: "workflow/rules/figures.smk"
include: "workflow/rules/notebooks.smk"


onstart:
    build.lock()


onsuccess:
    build.finish()
