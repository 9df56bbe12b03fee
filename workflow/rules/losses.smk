rule losses:
    """Generate or read what the algorithms will face."""
    input:
        order=build.order("losses/{name}"),
    output:
        losses=build.path("results/losses/{name}.nc"),
        record=build.record("losses/{name}"),
    log:
        build.log("losses/{name}"),
    threads: 1
    resources:
        mem_mb=2000,
        runtime=15,
    shell:
        JOB
