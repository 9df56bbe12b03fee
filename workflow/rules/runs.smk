rule runs:
    """Run one algorithm on the stored losses."""
    input:
        losses=build.inputs("runs/{name}/{algorithm}"),
        order=build.order("runs/{name}/{algorithm}"),
    output:
        trajectories=build.path("results/runs/{name}/{algorithm}.nc"),
        record=build.record("runs/{name}/{algorithm}"),
    log:
        build.log("runs/{name}/{algorithm}"),
    threads: min(4, max(1, (workflow.resource_settings.cores or 1) // 4))
    resources:
        mem_mb=4000,
        runtime=60,
    shell:
        JOB
