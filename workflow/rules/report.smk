rule plot_sweep:
    input:
        lambda wildcards: some_sweep_files("points.json", "passes.tsv")(plan(wildcards), wildcards.sweep),
    output:
        "results/{dataset}/sweeps/{sweep}/curve.png",
    log:
        "results/{dataset}/logs/plot.sweep.{sweep}.log",
    wildcard_constraints:
        sweep=batch_sweeps("sweeps/"),
    localrule: True
    params:
        order=order("plot_sweep", "sweep"),
    message:
        "{wildcards.dataset}: plot {wildcards.sweep}"
    shell:
        RUN_SCRIPT


use rule plot_sweep as plot_online_sweep with:
    output:
        multiext("results/{dataset}/sweeps/{sweep}/", "curve.png", "passes.png"),
    wildcard_constraints:
        sweep=online_sweeps("sweeps/"),


use rule plot_sweep as plot_baseline with:
    output:
        "results/{dataset}/{sweep}/curve.png",
    wildcard_constraints:
        sweep=batch_sweeps("(?=baseline/)"),


use rule plot_sweep as plot_online_baseline with:
    output:
        multiext("results/{dataset}/{sweep}/", "curve.png", "passes.png"),
    wildcard_constraints:
        sweep=online_sweeps("(?=baseline/)"),


rule plot_model:
    input:
        rules.split_rows.output,
        branch(
            evaluate("{model} == 'baseline'"),
            lambda wildcards: some_sweep_files("best.npz", "weights.json")(plan(wildcards), BASELINE),
            rules.refit_winner.output,
        ),
    output:
        each_part("results/{dataset}/{model}/{part}.confusion.png"),
        "results/{dataset}/{model}/weights.png",
    log:
        "results/{dataset}/logs/plot.{model}.log",
    wildcard_constraints:
        model=f"{BASELINE}|{SELECTED}",
    localrule: True
    params:
        order=order("plot_model", "model"),
    message:
        "{wildcards.dataset}: mistakes and weights of {wildcards.model}"
    shell:
        RUN_SCRIPT


rule write_report:
    input:
        "results/{dataset}/corpus/checksums.json",
        split_files(),
        for_each_sweep(some_sweep_files("points.json")),
        for_each_sweep(sweep_plots),
        rules.select_winner.output,
        rules.refit_winner.output,
        rules.study_winner.output,
    output:
        multiext("results/{dataset}/", "report.html", "summary.txt"),
        multiext("results/{dataset}/selected/", "reliability.png", "coverage.png", "learning_curve.png"),
    log:
        "results/{dataset}/logs/report.log",
    localrule: True
    resources:
        mem_mb=lambda wildcards: needs.streaming_mb(plan(wildcards)),
    params:
        order=order("write_report"),
    message:
        "{wildcards.dataset}: report"
    shell:
        RUN_SCRIPT
