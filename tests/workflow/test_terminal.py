"""What a build prints."""

import re

import pandas as pd

NOTE = "Only two coordinates are used."
OVERRIDE = """
use rule runs as my_runs with:
    message: "Running {wildcards.algorithm}, my way"
    retries: 1
    benchmark: "{algorithm}-{name}.tsv"

ruleorder: my_runs > runs
"""
HEAVY_AND_FLAKY = """
import os, time
if not os.path.exists("tried"):
    raise SystemExit(open("tried", "w"))
ballast = b"x" * 200_000_000
time.sleep(1.5)
"""


def test_a_build_names_its_jobs_and_then_says_what_changed(built):
    built.edit("config/config.yaml", "1e-1", "3")
    progress, _, summary = built.build().partition("(100%) done\n")
    assert "losses/toy is out of date: setting eta has changed." in progress
    assert re.search(r"^Job \d+: runs/toy/gd$", progress, re.MULTILINE)
    assert "Reason:" not in progress
    assert "decay: fails" in summary and "Verdicts: 1 fails." in summary
    assert "Changed: decay was 'holds', and is now 'fails'." in summary
    assert "Start with figures/paper.pdf.\n" in summary
    assert NOTE in summary and NOTE in (built / "figures/claims.md").read_text()


def test_a_name_builds_that_experiment_alone_and_always_prints_its_verdicts(built):
    assert f"{NOTE}\ndecay: holds" in built.build("toy")
    built.append("config/config.yaml", "  a-b: {kind: 'toy.claims.decay:Decay', label: other}\n")
    output = built.build("a-b", "--config", "experiments={a-b: {eta: 0.25}}")
    assert "other: holds" in output and "0.7500 ± 0.0010" in output and "decay:" not in output
    assert [path.name for path in built.root.glob("builds/*/figures/*.png")] == ["a-b.png"]


def test_a_build_whose_output_goes_to_a_file_prints_its_verdicts_there(built):
    with (built / "output").open("w") as file:
        assert built.cold().start("snakemake", "toy", "--cores", "1", stdout=file).wait() == 0
    assert "decay: holds" in (built / "output").read_text()


def test_a_users_message_and_retries_are_shown_and_a_benchmark_measures_the_job(unbuilt):
    unbuilt.append("Snakefile", OVERRIDE)
    unbuilt.append("toy/step.py", HEAVY_AND_FLAKY)
    output = unbuilt.build("results/runs/toy/gd.nc")
    assert "Running gd, my way" in output and "Trying to restart job" in output
    assert pd.read_csv(unbuilt / "gd-toy.tsv", sep="\t").max_rss.item() > 200


def test_an_empty_working_directory_is_told_what_it_lacks(unbuilt):
    (unbuilt / "empty").mkdir()
    output = unbuilt.build("--directory", "empty", status=1)
    assert f"Error: there is no config/config.yaml in {unbuilt / 'empty'}." in output
    assert "mirrorlab init" in output and "Traceback" not in output


def test_a_studys_name_is_a_target_and_a_rules_name_stays_the_rules(built):
    built.append(
        "config/config.yaml",
        "  ledger: {kind: 'toy.claims.decay:Decay'}\n"
        "studies: {mine: {geometry: entropy, losses: constant, domain: 'box(0.1, 1, dim=2)'}}",
    )
    pending = built.pending("mine")
    assert "figures/mine-runs" in pending and all("mine" in job for job in pending)
    assert "ledger" in built.pending("ledger")


def test_an_experiment_may_be_named_like_any_rule(unbuilt):
    texts = [path.read_text() for path in unbuilt.root.glob("workflow/rules/*")]
    texts += [(unbuilt / file).read_text() for file in ("Snakefile", "workflow/Snakefile")]
    names = set(re.findall(r"^rule (\w+):", "".join(texts), re.MULTILINE)) - {"manifest", "paper"}
    for name in names:
        unbuilt.append("config/config.yaml", f"  {name}: {{kind: 'toy.claims.decay:Decay'}}\n")
    assert "default" in names and {f"figures/{name}" for name in names} <= unbuilt.pending()
