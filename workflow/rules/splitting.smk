# A checkpoint, because the number of classes decides which sweeps can run.
checkpoint split_rows:
    input:
        rules.read_source.output,
        lambda wildcards: plan(wildcards).made_here(plan(wildcards).starts),
    output:
        each_part("results/{dataset}/split/{part}.txt"),
        multiext(
            "results/{dataset}/split/",
            "ids.txt",
            "counts.tsv",
            "split.npz",
            "split.json",
            "audit.json",
            "size.json",
        ),
    log:
        "results/{dataset}/logs/split.log",
    resources:
        mem_mb=lambda wildcards: needs.streaming_mb(plan(wildcards)),
    params:
        order=order("split_rows"),
    message:
        "{wildcards.dataset}: shuffle and split"
    shell:
        RUN_SCRIPT
