SWEEP_FILES = ["model.npz", "metrics.json", "scores.tsv", "curve.png", "weights.tsv"]
SWEEP_FILES += ["weights.json", "points.json", "scores.npz", "surest.npz"]


rule train_baseline:
    input:
        lambda wildcards: sweep_inputs(plan(wildcards), "baseline"),
    output:
        multiext("results/{dataset}/baseline/", *SWEEP_FILES),
        expand("results/{dataset}/baseline/{part}.confusion.tsv", part=PARTS, allow_missing=True),
        expand("results/{dataset}/baseline/{part}.predictions.tsv", part=PARTS, allow_missing=True),
    log:
        "results/{dataset}/logs/sweep.baseline.log",
    threads: lambda wildcards: needs.threads(plan(wildcards))
    resources:
        mem_mb=lambda wildcards: needs.training_mb(plan(wildcards), "baseline"),
    params:
        job=lambda wildcards: plan(wildcards).sweep("baseline"),
    message:
        "{wildcards.dataset}: baseline"
    shell:
        STAGE


rule sweep_grid:
    input:
        lambda wildcards: sweep_inputs(plan(wildcards), wildcards.sweep),
    output:
        multiext("results/{dataset}/sweeps/{sweep}/", *SWEEP_FILES),
        expand("results/{dataset}/sweeps/{sweep}/{part}.confusion.tsv", part=PARTS, allow_missing=True),
    log:
        "results/{dataset}/logs/sweep.{sweep}.log",
    threads: lambda wildcards: needs.threads(plan(wildcards))
    resources:
        mem_mb=lambda wildcards: needs.training_mb(plan(wildcards), wildcards.sweep),
    params:
        job=lambda wildcards: plan(wildcards).sweep(wildcards.sweep),
    message:
        "{wildcards.dataset}: sweep {wildcards.sweep}"
    shell:
        STAGE
