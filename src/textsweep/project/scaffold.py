"""The files that make a folder a project."""

from textsweep.settings.shipped import shipped

_SNAKEFILE = """# The workflow comes with the textsweep package, and is upgraded with it.
from textsweep.project.shipped import shipped

workflow.include(shipped("workflow/Snakefile"), overwrite_default_target=True)
"""


def project_files() -> dict[str, str]:
    """All but config.yaml, by name."""
    profiles = "profiles/default/config.yaml", "profiles/slurm/config.yaml"
    return {name: shipped(name).read_text("utf-8") for name in profiles} | {"Snakefile": _SNAKEFILE}
