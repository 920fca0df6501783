rule plot_model:
    input:
        branch(evaluate("{model} == 'baseline'"), rules.train_baseline.output, rules.refit_winner.output),
    output:
        expand("results/{dataset}/{model}/{part}.confusion.png", part=PARTS, allow_missing=True),
        "results/{dataset}/{model}/weights.png",
    log:
        "results/{dataset}/logs/plot.{model}.log",
    wildcard_constraints:
        model="baseline|selected",
    localrule: True
    params:
        job=lambda wildcards: plan(wildcards).plot(wildcards.model),
    message:
        "{wildcards.dataset}: plots of {wildcards.model}"
    shell:
        STAGE


rule write_report:
    input:
        rules.refit_winner.output,
        rules.study_winner.output,
        branch(lambda wildcards: bool(plan(wildcards).dataset.predict), rules.label_file.output),
    output:
        multiext("results/{dataset}/", "report.html", "summary.txt"),
        multiext("results/{dataset}/selected/", "reliability.png", "coverage.png", "learning_curve.png"),
    log:
        "results/{dataset}/logs/report.log",
    localrule: True
    resources:
        mem_mb=lambda wildcards: needs.streaming_mb(plan(wildcards)),
    params:
        job=lambda wildcards: plan(wildcards).report(),
    message:
        "{wildcards.dataset}: report"
    shell:
        STAGE
