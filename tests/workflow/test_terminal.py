"""What a build prints."""

NOTE = "Only two coordinates are used."


def test_a_build_prints_a_line_a_job_and_then_what_changed(built):
    built.edit("config/config.yaml", "1e-1", "3")
    output = built.build()
    progress, _, summary = output.partition("[1/8] losses toy\n")[2].partition("\n\n")
    assert len(progress.splitlines()) <= 7 and "runs toy gd" in progress
    assert "decay: fails" in summary and "Verdicts: 1 fails." in summary
    assert "Changed: decay was 'holds', and is now 'fails'." in summary
    assert summary.endswith("Start with figures/paper.pdf.\n")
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


def test_nothing_follows_the_summary_of_a_build_that_loaded_the_compiler(built, figure_1):
    built.append("config/config.yaml", figure_1)
    assert built.cold().build().endswith("Start with figures/paper.pdf.\n")


def test_a_studys_name_is_a_target_and_a_rules_name_stays_the_rules(built):
    built.append(
        "config/config.yaml",
        "  ledger: {kind: 'toy.claims.decay:Decay'}\n"
        "studies: {mine: {geometry: entropy, losses: constant, domain: 'box(0.1, 1, dim=2)'}}",
    )
    pending = built.pending("mine")
    assert "figures/mine-runs" in pending and all("mine" in job for job in pending)
    assert "ledger" in built.pending("ledger")
