rule checks:
    """Compute the plotted numbers and the verdicts."""
    input:
        results=build.inputs("checks/{name}"),
        order=build.order("checks/{name}"),
    output:
        check=build.path("results/checks/{name}.nc"),
        record=build.record("checks/{name}"),
    log:
        build.log("checks/{name}"),
    threads: 1
    resources:
        mem_mb=4000,
        runtime=30,
    shell:
        JOB
