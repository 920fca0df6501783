"""Settings as config.yaml would have them, for tables and messages."""

from collections.abc import Mapping


def spelled(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {spelled(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(spelled, value))}]"
    if value is None or isinstance(value, bool):
        return str(value).lower()
    return f"{value:.12g}" if isinstance(value, float) else str(value)


def described(parameters: Mapping[str, object]) -> str:
    return ", ".join(f"{name}={spelled(value)}" for name, value in parameters.items())


def is_numeric(values: list[object]) -> bool:
    return all(isinstance(value, int | float) and not isinstance(value, bool) for value in values)
