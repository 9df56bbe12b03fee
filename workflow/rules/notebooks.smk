rule notebooks:
    """Execute one notebook on the results, and keep it as HTML."""
    input:
        manifest=build.inputs("notebooks/{notebook}"),
        order=build.order("notebooks/{notebook}"),
    output:
        html=build.path("results/notebooks/{notebook}.html"),
        record=build.record("notebooks/{notebook}"),
    log:
        build.log("notebooks/{notebook}"),
    threads: 1
    resources:
        mem_mb=4000,
        runtime=30,
    shell:
        JOB
