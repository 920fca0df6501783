rule download_source:
    output:
        "results/{dataset}/download/{digest}/{file}",
    log:
        "results/{dataset}/logs/download.{digest}.{file}.log",
    localrule: True
    params:
        job=lambda wildcards: plan(wildcards).download(),
    message:
        "{wildcards.dataset}: download"
    shell:
        STAGE


rule read_source:
    input:
        RECORDS_BEGAN,
        lambda wildcards: plan(wildcards).made_here(
            source.path for source in plan(wildcards).sources.values()
        ),
    output:
        multiext("results/{dataset}/corpus/", "texts.txt", "rows.npz", "rows.json", "checksums.json"),
    log:
        "results/{dataset}/logs/read.log",
    resources:
        mem_mb=lambda wildcards: needs.reading_mb(plan(wildcards)),
    params:
        job=lambda wildcards: plan(wildcards).read(),
    message:
        "{wildcards.dataset}: read and filter"
    shell:
        STAGE


rule split_rows:
    input:
        rules.read_source.output,
        lambda wildcards: plan(wildcards).made_here(plan(wildcards).starts),
    output:
        expand("results/{dataset}/split/{part}.txt", part=PARTS, allow_missing=True),
        multiext("results/{dataset}/split/", "counts.tsv", "split.npz", "split.json", "audit.json"),
    log:
        "results/{dataset}/logs/split.log",
    resources:
        mem_mb=lambda wildcards: needs.streaming_mb(plan(wildcards)),
    params:
        job=lambda wildcards: plan(wildcards).split(),
    message:
        "{wildcards.dataset}: shuffle and split"
    shell:
        STAGE
