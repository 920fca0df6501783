rule tokenize_texts:
    input:
        rules.split_rows.output,
    output:
        expand("results/{dataset}/features/{features}/{part}.tokens.txt", part=PARTS, allow_missing=True),
    log:
        "results/{dataset}/logs/tokenize.{features}.log",
    resources:
        mem_mb=lambda wildcards: needs.streaming_mb(plan(wildcards), wildcards.features),
    params:
        job=lambda wildcards: plan(wildcards).features(wildcards.features, "tokenize"),
    message:
        "{wildcards.dataset}: tokenize for {wildcards.features}"
    shell:
        STAGE


rule build_vocab:
    input:
        rules.tokenize_texts.output,
    output:
        multiext("results/{dataset}/features/{features}/", "vocab.txt", "bigrams.txt", "encoder.npz"),
    log:
        "results/{dataset}/logs/vocab.{features}.log",
    wildcard_constraints:
        features=feature_sets(bow=True),
    resources:
        mem_mb=lambda wildcards: needs.streaming_mb(plan(wildcards), wildcards.features),
    params:
        job=lambda wildcards: plan(wildcards).features(wildcards.features, "fit"),
    message:
        "{wildcards.dataset}: vocabulary for {wildcards.features}"
    shell:
        STAGE


rule write_counts:
    input:
        rules.build_vocab.output,
    output:
        expand("results/{dataset}/features/{features}/{part}.matrix", part=PARTS, allow_missing=True),
        expand("results/{dataset}/features/{features}/{part}.feature.txt", part=PARTS, allow_missing=True),
        "results/{dataset}/features/{features}/shape.json",
    log:
        "results/{dataset}/logs/features.{features}.log",
    wildcard_constraints:
        features=feature_sets(bow=True),
    resources:
        mem_mb=lambda wildcards: needs.streaming_mb(plan(wildcards), wildcards.features),
    params:
        job=lambda wildcards: plan(wildcards).features(wildcards.features),
    message:
        "{wildcards.dataset}: features {wildcards.features}"
    shell:
        STAGE


# Every other kind is one job, since its steps take less time than a job takes to start.
rule write_features:
    input:
        rules.split_rows.output,
    output:
        expand("results/{dataset}/features/{features}/{part}.tokens", part=PARTS, allow_missing=True),
        expand("results/{dataset}/features/{features}/{part}.matrix", part=PARTS, allow_missing=True),
        multiext("results/{dataset}/features/{features}/", "encoder.npz", "shape.json"),
    log:
        "results/{dataset}/logs/features.{features}.log",
    wildcard_constraints:
        features=feature_sets(bow=False),
    threads: lambda wildcards: needs.threads(plan(wildcards), wildcards.features)
    resources:
        mem_mb=lambda wildcards: needs.streaming_mb(plan(wildcards), wildcards.features),
    params:
        job=lambda wildcards: plan(wildcards).features(wildcards.features),
    message:
        "{wildcards.dataset}: features {wildcards.features}"
    shell:
        STAGE
