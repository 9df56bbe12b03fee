"""All that the workflow takes from Snakemake beyond its manual. Check it on a new version."""

import re
from itertools import chain
from pathlib import Path

from snakemake.workflow import Workflow


class Internals:
    """To be made while the Snakefile is read, since a module's state is gone afterwards."""

    def __init__(self, workflow: Workflow) -> None:
        self._workflow = workflow
        self.named_files = list(workflow.config_settings.configfiles)
        self.overrides = dict(workflow.config_settings.config or {})
        """The values of `--configfile` and of `--config`."""
        self.read_files = workflow.configfiles
        """Those files, and the Snakefile's own."""
        self.has_config = bool(self.named_files or workflow.modifier.skip_configfile)
        self.outermost_config = workflow.modifier_stack[0].globals["config"]
        self.prefix = Path(workflow.modifier.modify_path("results", "output")).parent
        """The folder that a module's paths are put in."""
        self.chooses_jobs: bool = workflow.is_main_process
        """False in a job on a cluster, which reads the Snakefile again."""

    def has_rule(self, name: str) -> bool:
        return self._workflow.is_rule(self._workflow.modifier.modify_rulename(name))

    @property
    def is_local(self) -> bool:
        return self._workflow.local_exec

    @property
    def has_benchmarks(self) -> bool:
        return any(job.benchmark for job in self._workflow.dag.needrun_jobs())

    def limit_cores(self, cores: int) -> None:
        """Use no more than these at once, or than the widest job asks for."""
        threads = [job.threads for job in self._workflow.dag.needrun_jobs()]
        self._workflow.register_resource("_cores", max([cores, *threads]))

    def force(self, output: Path) -> None:
        """Run the job that writes this file, whatever Snakemake makes of its dates."""
        self._workflow.dag.forcefiles.add(str(output))


def tidy_report() -> None:
    """Keep two things out of the report that is being written.

    Our jobs' parameters hold this machine's paths, and a wildcard's constraint lists every name.
    """
    from snakemake import report
    from snakemake.report.html_reporter import data

    render_results, render_file = data.render_results, report.render_iofile

    def without_parameters(categories: dict, is_embedded: bool) -> str:
        groups = (files for category in categories.values() for files in category.values())
        for file in chain.from_iterable(groups):
            if file.job.params.get("python"):
                file.params = ""
        return render_results(categories, is_embedded)

    def without_constraints(file: object) -> str:
        shown = render_file(file).replace("<function>", "(decided by the config)")
        return re.sub(r"(\{\w+),[^{}]*\}", r"\1}", shown)

    data.render_results, report.render_iofile = without_parameters, without_constraints
