BOW_SETS = names_where("features", "features/", lambda settings: settings.kind == "bow")
EMBEDDING_SETS = names_where("features", "features/", lambda settings: settings.kind == "embedding")
HASHED_SETS = names_where("features", "features/", lambda settings: settings.kind in ("hashed", "ngrams"))


rule tokenize_texts:
    input:
        rules.split_rows.output,
    output:
        each_part("results/{dataset}/features/{features}/{part}.tokens.txt"),
    log:
        "results/{dataset}/logs/tokenize.{features}.log",
    priority: 1  # the longest chain of jobs begins here
    threads: lambda wildcards: needs.threads(plan(wildcards), cores())
    resources:
        mem_mb=lambda wildcards: needs.streaming_mb(plan(wildcards), wildcards.features),
    params:
        order=order("tokenize_texts", "features"),
    message:
        "{wildcards.dataset}: tokenize for {wildcards.features}"
    shell:
        RUN_SCRIPT


rule build_vocab:
    input:
        rules.split_rows.output,
        rules.tokenize_texts.output,
    output:
        multiext("results/{dataset}/features/{features}/", "vocab.txt", "bigrams.txt", "encoder.npz"),
    log:
        "results/{dataset}/logs/vocab.{features}.log",
    wildcard_constraints:
        features=BOW_SETS,
    priority: 1
    resources:
        mem_mb=lambda wildcards: needs.streaming_mb(plan(wildcards), wildcards.features),
    params:
        order=order("build_vocab", "features"),
    message:
        "{wildcards.dataset}: vocabulary for {wildcards.features}"
    shell:
        RUN_SCRIPT


rule write_counts:
    input:
        rules.split_rows.output,
        rules.tokenize_texts.output,
        rules.build_vocab.output,
    output:
        each_part("results/{dataset}/features/{features}/{part}.matrix"),
        each_part("results/{dataset}/features/{features}/{part}.feature.txt"),
        "results/{dataset}/features/{features}/shape.json",
    log:
        "results/{dataset}/logs/features.{features}.log",
    wildcard_constraints:
        features=BOW_SETS,
    priority: 1
    resources:
        mem_mb=lambda wildcards: needs.streaming_mb(plan(wildcards), wildcards.features),
    params:
        order=order("write_counts", "features"),
    message:
        "{wildcards.dataset}: features {wildcards.features}"
    shell:
        RUN_SCRIPT


# One job, since its steps take less time than a job takes to start.
rule write_features:
    input:
        rules.split_rows.output,
    output:
        each_part("results/{dataset}/features/{features}/{part}.tokens"),
        multiext("results/{dataset}/features/{features}/", "encoder.npz", "shape.json"),
    log:
        "results/{dataset}/logs/features.{features}.log",
    wildcard_constraints:
        features=HASHED_SETS,
    threads: lambda wildcards: needs.threads(plan(wildcards), cores(), wildcards.features)
    resources:
        mem_mb=lambda wildcards: needs.streaming_mb(plan(wildcards), wildcards.features),
    params:
        order=order("write_features", "features"),
    message:
        "{wildcards.dataset}: features {wildcards.features}"
    shell:
        RUN_SCRIPT


use rule write_features as embed_texts with:
    output:
        each_part("results/{dataset}/features/{features}/{part}.matrix"),
        multiext("results/{dataset}/features/{features}/", "encoder.npz", "shape.json"),
    wildcard_constraints:
        features=EMBEDDING_SETS,
    params:
        order=order("embed_texts", "features"),
