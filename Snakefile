# `snakemake --cores 8` rebuilds every figure and table. See docs/workflow.md.


# It comes first, so that an experiment may be called `default` too.
rule default:
    default_target: True
    input:
        lambda wildcards: rules.all.input,


include: "workflow/Snakefile"
