# `snakemake NAME` builds one data set, downloading it if need be.
for own in [own for own in run.plans.values() if not workflow.is_rule(own.name)]:

    rule:
        name:
            own.name
        input:
            *result_inputs(own),
        localrule: True
        message:
            f"{own.name}: done"
