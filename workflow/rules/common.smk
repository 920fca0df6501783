import re

from snakemake.exceptions import IncompleteCheckpointException

from textsweep.learners.memory import available_mb
from textsweep.project import resources as needs
from textsweep.project.run import Run
from textsweep.settings.data import BASELINE, PARTS, SELECTED
from textsweep.settings.features import tokens_of

run = Run(config, workflow.overwrite_configfiles)

# On one machine, large jobs wait for each other. Snakemake holds to a limit only if it has it before it plans.
if needs.is_one_machine(workflow.nodes) and "mem_mb" not in workflow.global_resources:
    workflow.register_resource("mem_mb", available_mb())

# Runs the script of workflow/scripts/ that the order names, which may use the rule's files and no others.
# `script:` is not used, because it fails where the interpreter's path holds a space. `exec` makes the job
# Snakemake's own child, so that it can tell when Snakemake is gone.
RUN_SCRIPT = (
    'exec "$TEXTSWEEP_PYTHON" -P -m textsweep.project.launch $PPID {params.order} {log:q} {threads}'
    " --input {input:q} --output {output:q}"
)


def plan(wildcards):
    return run.plans[wildcards.dataset]


def cores():
    return workflow.cores if needs.is_one_machine(workflow.nodes) else None


def order(script, wildcard=None):
    """The script and its settings, for the feature set, sweep or model that a wildcard names."""
    return lambda wildcards: plan(wildcards).order(script, wildcards[wildcard] if wildcard else "")


def each_part(pattern):
    return expand(pattern, part=PARTS, allow_missing=True)


def names_where(section, folder, test):
    """A wildcard constraint. A name can mean something else in another data set, so it looks back at the data set's."""
    names = (
        f"(?<=/{re.escape(own.name)}/{folder}){re.escape(name)}"
        for own in run.plans.values()
        for name, settings in getattr(own.dataset, section).items()
        if test(settings)
    )
    return "|".join(names) or "(?!)"


def outputs(makers, **wildcards):
    return [file for maker in makers for file in expand(maker.output, **wildcards)]


def feature_files(own, names):
    by_kind = {
        "bow": [rules.tokenize_texts, rules.build_vocab, rules.write_counts],
        "embedding": [rules.embed_texts],
    }
    makers = {name: by_kind.get(own.dataset.features[name].kind, [rules.write_features]) for name in names}
    return [file for name in makers for file in outputs(makers[name], dataset=own.name, features=name)]


def batch_sweeps(folder):
    return names_where("sweeps", folder, lambda sweep: not sweep.method.online)


def online_sweeps(folder):
    return names_where("sweeps", folder, lambda sweep: sweep.method.online)


def sweep_files(own, name):
    is_online = own.dataset.sweeps[name].method.online
    if name == BASELINE:
        maker = rules.solve_online_baseline if is_online else rules.solve_baseline
    else:
        maker = rules.solve_online_sweep if is_online else rules.solve_sweep
    return outputs([maker], dataset=own.name, sweep=name)


def sweep_plots(own, name):
    is_online = own.dataset.sweeps[name].method.online
    if name == BASELINE:
        maker = rules.plot_online_baseline if is_online else rules.plot_baseline
    else:
        maker = rules.plot_online_sweep if is_online else rules.plot_sweep
    return outputs([maker], dataset=own.name, sweep=name)


def split_files(name=None):
    """An input that makes Snakemake plan a job anew once the data set is split."""
    return lambda wildcards: checkpoints.split_rows.get(dataset=name or wildcards.dataset).output


def sweeps_to_run(own):
    """Until the split is there, all of them, so that a dry run shows what may happen."""
    try:
        [size] = [file for file in split_files(own.name)(None) if file.endswith("size.json")]
    except IncompleteCheckpointException:
        return list(own.dataset.sweeps)
    return run.sweeps_that_fit(own, size)


def for_each_sweep(files):
    return lambda wildcards: [
        file for name in sweeps_to_run(plan(wildcards)) for file in files(plan(wildcards), name)
    ]


def training_files(own, name):
    """What a sweep learns from."""
    sweep = own.dataset.sweeps[name]
    return feature_files(own, sorted(set(map(tokens_of, sweep.all_features)))) + own.made_here(
        [sweep.start_from]
    )


def some_sweep_files(*endings):
    """Snakemake spends time on each input of each output, so a rule names no more than it reads."""
    return lambda own, name: [file for file in sweep_files(own, name) if file.endswith(endings)]


def all_results(own):
    sweeps = sweeps_to_run(own)
    makers = [rules.read_source, rules.select_winner, rules.refit_winner, rules.study_winner]
    makers += [rules.suggest_labels, rules.plot_model, rules.write_report]
    makers += [rules.read_unlabelled, rules.label_file] if own.dataset.predict else []
    files = outputs(makers, dataset=own.name, model=[SELECTED] + [BASELINE] * (BASELINE in sweeps))
    return files + [
        file
        for name in sweeps
        for kind in (training_files, sweep_files, sweep_plots)
        for file in kind(own, name)
    ]


def result_inputs(own):
    return [split_files(own.name), lambda wildcards: all_results(own)]


wildcard_constraints:
    dataset="|".join(map(re.escape, run.plans)) or "(?!)",
