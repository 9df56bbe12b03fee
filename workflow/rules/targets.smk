# `snakemake NAME` builds one experiment or study, and prints its verdicts.
for target, names in build.targets().items():

    rule:
        name:
            target
        input:
            figures=expand("<figures>/{name}.png", name=names),
            checks=expand("<results>/checks/{name}.nc", name=names),
        log:
            f"<logs>/verdicts/{target}.log",
        localrule: True
        params:
            python=build.python(*STORAGE),
        message:
            f"verdicts/{target}"
        shell:
            "{params.python} -m mirrorlab.pipeline.publish.verdicts {input.checks:q} 2>&1 | tee {log:q}"
