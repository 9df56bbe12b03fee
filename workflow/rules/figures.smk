rule figures:
    """Draw one figure, and write its plotted values."""
    input:
        check=build.inputs("figures/{name}"),
        order=build.order("figures/{name}"),
    output:
        png=report(
            build.path("figures/{name}.png"),
            caption="../report/_figure.rst",
            category="Figures",
            labels={"figure": "{name}"},
        ),
        pdf=build.path("figures/{name}.pdf"),
        csv=report(
            build.path("figures/{name}.csv"),
            category="Plotted values",
            labels={"figure": "{name}"},
        ),
        record=build.record("figures/{name}"),
    log:
        build.log("figures/{name}"),
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
    shell:
        JOB


rule ledger:
    """Gather every claim into one table."""
    input:
        checks=build.inputs("ledger"),
        order=build.order("ledger"),
    output:
        csv=report(build.path("figures/claims.csv"), category="Ledger"),
        markdown=report(build.path("figures/claims.md"), category="Ledger"),
        latex=report(build.path("figures/claims.tex"), category="Ledger"),
        macros=report(build.path("figures/claims-macros.tex"), category="Ledger"),
        record=build.record("ledger"),
    log:
        build.log("ledger"),
    threads: 1
    resources:
        mem_mb=1000,
        runtime=5,
    shell:
        JOB


rule manifest:
    """Tie each figure to its data, settings, code and libraries."""
    input:
        results=build.inputs("manifest"),
        order=build.order("manifest"),
    output:
        manifest=report(build.path("figures/manifest.json"), category="Provenance"),
        record=build.record("manifest"),
    log:
        build.log("manifest"),
    threads: 1
    resources:
        mem_mb=1000,
        runtime=5,
    shell:
        JOB
