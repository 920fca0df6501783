rule select_winner:
    input:
        lambda wildcards: sweep_files(plan(wildcards)),
    output:
        "results/{dataset}/leaderboard.tsv",
        multiext("results/{dataset}/selected/", "choice.json", "leaderboard.json", "scores.npz"),
    log:
        "results/{dataset}/logs/select.log",
    localrule: True
    resources:
        mem_mb=lambda wildcards: needs.streaming_mb(plan(wildcards)),
    params:
        job=lambda wildcards: plan(wildcards).select(),
    message:
        "{wildcards.dataset}: select"
    shell:
        STAGE


rule refit_winner:
    input:
        rules.select_winner.output,
    output:
        multiext("results/{dataset}/", "model.npz", "metrics.json"),
        multiext("results/{dataset}/selected/", "weights.tsv", "weights.json", "refitted.npz"),
        expand("results/{dataset}/selected/{part}.confusion.tsv", part=PARTS, allow_missing=True),
        expand("results/{dataset}/selected/{part}.predictions.tsv", part=PARTS, allow_missing=True),
    log:
        "results/{dataset}/logs/refit.log",
    threads: lambda wildcards: needs.threads(plan(wildcards))
    resources:
        mem_mb=lambda wildcards: needs.training_mb(plan(wildcards)),
    params:
        job=lambda wildcards: plan(wildcards).refit(),
    message:
        "{wildcards.dataset}: refit and test the winner"
    shell:
        STAGE


rule study_winner:
    input:
        rules.select_winner.output,
    output:
        multiext("results/{dataset}/selected/", "suspect_labels.tsv", "study.json"),
    log:
        "results/{dataset}/logs/study.log",
    threads: lambda wildcards: needs.threads(plan(wildcards))
    resources:
        mem_mb=lambda wildcards: needs.training_mb(plan(wildcards)),
    params:
        job=lambda wildcards: plan(wildcards).study(),
    message:
        "{wildcards.dataset}: learning curve and suspect labels"
    shell:
        STAGE


rule label_file:
    input:
        rules.refit_winner.output,
        lambda wildcards: plan(wildcards).made_here([plan(wildcards).dataset.predict.path]),
    output:
        multiext("results/{dataset}/", "predictions.csv", "submission.csv", "predictions.json"),
    log:
        "results/{dataset}/logs/predict.log",
    threads: lambda wildcards: needs.threads(plan(wildcards))
    resources:
        mem_mb=lambda wildcards: needs.streaming_mb(plan(wildcards)),
    params:
        job=lambda wildcards: plan(wildcards).predict(),
    message:
        "{wildcards.dataset}: predict"
    shell:
        STAGE
