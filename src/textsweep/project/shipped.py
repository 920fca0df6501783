"""Every project's Snakefile imports `shipped` from here, so this name stays."""

from textsweep.settings.shipped import shipped

__all__ = ["shipped"]
