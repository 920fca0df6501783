"""The optional libraries, and what to say where one is missing."""

from importlib.util import find_spec

from textsweep.errors import InputError


def require(who: str, extra: str, *modules: str) -> None:
    """Looks for the modules without importing them."""
    for module in modules:
        if not find_spec(module):
            raise InputError(
                f"{module} is missing, and {who} needs it. In textsweep's folder, with the Python that "
                f".python-version names, run: pip install '.[{extra}]'"
            )
