import re

from textsweep.project import resources as needs
from textsweep.project.run import RECORDS_BEGAN, Run
from textsweep.settings.config import NAME
from textsweep.settings.data import PARTS

run = Run(workflow, logger)

# Every rule runs this. `exec` makes the job Snakemake's own child, so that it can tell when Snakemake is gone.
STAGE = 'exec "$TEXTSWEEP_PYTHON" -P -m textsweep.stages {params.job:q} {log:q} {threads} $PPID'


def plan(wildcards):
    return run.plans[wildcards.dataset]


def one_of(names):
    return "|".join(map(re.escape, sorted(set(names)))) or "(?!)"


def feature_sets(bow):
    """A name can mean another kind in another data set, so this looks back at the data set's."""
    names = (
        f"(?<=/{re.escape(name)}/features/){re.escape(features)}"
        for name, own in run.plans.items()
        for features, settings in own.dataset.features.items()
        if (settings.kind == "bow") == bow
    )
    return "|".join(names) or "(?!)"


def sweep_inputs(own, name):
    sweep = own.dataset.sweeps[name]
    return feature_files(own, sweep.features) + own.made_here([sweep.start_from])


def feature_files(own, names):
    files = []
    for name in names:
        bow = own.dataset.features[name].kind == "bow"
        makers = (
            [rules.tokenize_texts, rules.build_vocab, rules.write_counts] if bow else [rules.write_features]
        )
        files += [file.format(dataset=own.name, features=name) for maker in makers for file in maker.output]
    return files


def sweep_files(own):
    names = [name for name in own.dataset.sweeps if name != "baseline"]
    files = expand(rules.sweep_grid.output, dataset=own.name, sweep=names)
    return files + expand(rules.train_baseline.output, dataset=own.name)


def all_results(own):
    makers = [rules.read_source, rules.split_rows, rules.select_winner, rules.refit_winner]
    makers += [rules.study_winner, rules.write_report] + [rules.label_file] * bool(own.dataset.predict)
    files = [file for maker in makers for file in expand(maker.output, dataset=own.name)]
    files += expand(rules.plot_model.output, dataset=own.name, model=["baseline", "selected"])
    return files + feature_files(own, own.dataset.features) + sweep_files(own)


def offline_results(wildcards):
    return [file for own in run.offline() for file in all_results(own)]


wildcard_constraints:
    dataset=one_of(run.plans),
    sweep=NAME,
