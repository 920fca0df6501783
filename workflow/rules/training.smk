SWEEP_FILES = ["model.npz", "metrics.json", "scores.tsv", "weights.tsv", *each_part("{part}.confusion.tsv")]
SWEEP_FILES += ["weights.json", "points.json", "best.npz", "surest.npz", "model.seen.npz"]
BASELINE_FILES = [*SWEEP_FILES, *each_part("{part}.predictions.tsv"), "refitted.json"]


rule solve_sweep:
    input:
        rules.split_rows.output,
        lambda wildcards: training_files(plan(wildcards), wildcards.sweep),
    output:
        multiext("results/{dataset}/sweeps/{sweep}/", *SWEEP_FILES),
    log:
        "results/{dataset}/logs/sweep.{sweep}.log",
    wildcard_constraints:
        sweep=batch_sweeps("sweeps/"),
    threads: lambda wildcards: needs.sweep_threads(plan(wildcards), cores(), wildcards.sweep)
    resources:
        mem_mb=lambda wildcards: needs.training_mb(plan(wildcards), wildcards.sweep),
    params:
        order=order("solve_sweep", "sweep"),
    message:
        "{wildcards.dataset}: sweep {wildcards.sweep}"
    shell:
        RUN_SCRIPT


use rule solve_sweep as solve_online_sweep with:
    output:
        multiext("results/{dataset}/sweeps/{sweep}/", *SWEEP_FILES, "passes.tsv"),
    wildcard_constraints:
        sweep=online_sweeps("sweeps/"),


use rule solve_sweep as solve_baseline with:
    output:
        multiext("results/{dataset}/{sweep}/", *BASELINE_FILES),
    wildcard_constraints:
        sweep=batch_sweeps("(?=baseline/)"),


use rule solve_sweep as solve_online_baseline with:
    output:
        multiext("results/{dataset}/{sweep}/", *BASELINE_FILES, "passes.tsv"),
    wildcard_constraints:
        sweep=online_sweeps("(?=baseline/)"),


rule select_winner:
    input:
        split_files(),
        for_each_sweep(some_sweep_files("points.json", "best.npz", "surest.npz")),
        for_each_sweep(lambda own, name: training_files(own, name) if own.dataset.max_model_mb else []),
    output:
        "results/{dataset}/leaderboard.tsv",
        multiext("results/{dataset}/selected/", "leaderboard.json", "spared.json", "winner.npz"),
    log:
        "results/{dataset}/logs/select.log",
    localrule: True
    resources:
        mem_mb=lambda wildcards: needs.selection_mb(plan(wildcards)),
    params:
        order=order("select_winner"),
    message:
        "{wildcards.dataset}: select"
    shell:
        RUN_SCRIPT


rule refit_winner:
    input:
        "results/{dataset}/corpus/rows.json",
        for_each_sweep(some_sweep_files("refitted.json")),
        split_files(),
        rules.select_winner.output,
        for_each_sweep(training_files),
    output:
        multiext("results/{dataset}/", "model.npz", "model.seen.npz", "requirements.txt", "metrics.json"),
        multiext("results/{dataset}/selected/", "weights.tsv", "weights.json", "refitted.npz", "aims.json"),
        each_part("results/{dataset}/selected/{part}.confusion.tsv"),
        each_part("results/{dataset}/selected/{part}.predictions.tsv"),
    log:
        "results/{dataset}/logs/refit.log",
    threads: lambda wildcards: needs.winner_threads(plan(wildcards), cores())
    resources:
        mem_mb=lambda wildcards: needs.training_mb(plan(wildcards)),
    params:
        order=order("refit_winner"),
    message:
        "{wildcards.dataset}: refit and test the winner"
    shell:
        RUN_SCRIPT


rule study_winner:
    input:
        split_files(),
        rules.select_winner.output,
        for_each_sweep(training_files),
    output:
        multiext("results/{dataset}/selected/", "suspect_labels.tsv", "study.json"),
    log:
        "results/{dataset}/logs/study.log",
    threads: lambda wildcards: needs.winner_threads(plan(wildcards), cores())
    resources:
        mem_mb=lambda wildcards: needs.training_mb(plan(wildcards)),
    params:
        order=order("study_winner"),
    message:
        "{wildcards.dataset}: learning curve and suspect labels"
    shell:
        RUN_SCRIPT


rule label_file:
    input:
        "results/{dataset}/model.npz",
        rules.read_unlabelled.output,
    output:
        multiext("results/{dataset}/", "predictions.csv", "submission.csv", "predictions.txt"),
    log:
        "results/{dataset}/logs/predict.log",
    threads: lambda wildcards: needs.winner_threads(plan(wildcards), cores())
    resources:
        mem_mb=lambda wildcards: needs.streaming_mb(plan(wildcards)),
    params:
        order=order("label_file"),
    message:
        "{wildcards.dataset}: predict"
    shell:
        RUN_SCRIPT


rule suggest_labels:
    input:
        rules.split_rows.output,
        "results/{dataset}/model.npz",
        "results/{dataset}/corpus/without_label.jsonl",
        lambda wildcards: rules.read_unlabelled.output if plan(wildcards).dataset.predict else [],
    output:
        "results/{dataset}/selected/to_label.tsv",
    log:
        "results/{dataset}/logs/to_label.log",
    threads: lambda wildcards: needs.winner_threads(plan(wildcards), cores())
    resources:
        mem_mb=lambda wildcards: needs.streaming_mb(plan(wildcards)),
    params:
        order=order("suggest_labels"),
    message:
        "{wildcards.dataset}: rows to label next"
    shell:
        RUN_SCRIPT
