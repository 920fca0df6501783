rule download_source:
    output:
        "results/{dataset}/download/{digest}/{file}",
    log:
        "results/{dataset}/logs/download.{digest}.{file}.log",
    localrule: True
    params:
        order=lambda wildcards: plan(wildcards).download_order,
    message:
        "{wildcards.dataset}: download"
    shell:
        RUN_SCRIPT


rule read_source:
    input:
        run.records_began,
        lambda wildcards: plan(wildcards).made_here(plan(wildcards).source_paths),
    output:
        multiext(
            "results/{dataset}/corpus/",
            "texts.txt",
            "ids.txt",
            "rows.npz",
            "rows.json",
            "checksums.json",
            "without_label.jsonl",
        ),
    log:
        "results/{dataset}/logs/read.log",
    resources:
        mem_mb=lambda wildcards: needs.reading_mb(plan(wildcards)),
    params:
        order=order("read_source"),
    message:
        "{wildcards.dataset}: read and filter"
    shell:
        RUN_SCRIPT


rule read_unlabelled:
    input:
        run.records_began,
        lambda wildcards: plan(wildcards).made_here(plan(wildcards).dataset.predict.patterns),
    output:
        "results/{dataset}/corpus/unlabelled.jsonl",
    log:
        "results/{dataset}/logs/read.predict.log",
    priority: 1  # a fault in this file shows before training
    params:
        order=order("read_unlabelled"),
    message:
        "{wildcards.dataset}: read the file to label"
    shell:
        RUN_SCRIPT
