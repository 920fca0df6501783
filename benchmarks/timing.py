"""The clock, and a row of the table."""

import time


def timed(work, most=5):
    """The best of a few runs, and the result. Long work runs once."""
    times = []
    while len(times) < most and (sum(times) < 3 or (len(times) == 1 and sum(times) < 8)):
        began = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - began)
    return min(times), result


def seconds(work, most=5):
    return timed(work, most)[0]


def spelled(value):
    return (
        f"{value * 1e6:.0f} µs"
        if value < 1e-3
        else f"{value * 1e3:.3g} ms"
        if value < 0.9995
        else f"{value:.3g} s"
    )


def row(work, interface, given, ours, peers=None, note=""):
    """`peers` maps names to seconds. The fastest is shown."""
    peer, theirs = min((peers or {"": None}).items(), key=lambda item: item[1])
    against = {
        "peer": peer,
        "its time": theirs and spelled(theirs),
        "ratio": theirs and f"{theirs / ours:.1f}x",
    }
    own = {"work": work, "through": interface, "input": given, "textsweep": spelled(ours)}
    return own | {key: value or "" for key, value in against.items()} | {"note": note}
