"""The clock, and a row of the table."""

import time

_MOST_ROUNDS = 5
_ENOUGH_SECONDS = 6
_TOO_LONG_TO_REPEAT = 25


def timed(work):
    """The seconds of one run, and its result."""
    began = time.perf_counter()
    result = work()
    return time.perf_counter() - began, result


def side_by_side(*works):
    """Each one's best time and its last result. They take turns, so all run equally often and meet the same noise."""
    rounds, spent = [], 0
    while len(rounds) < _MOST_ROUNDS and spent < (
        _ENOUGH_SECONDS if len(rounds) > 1 else _TOO_LONG_TO_REPEAT
    ):
        times, results = zip(*map(timed, works), strict=True)
        rounds.append(times)
        spent += sum(times)
    return list(map(min, zip(*rounds, strict=True))), results


def spelled(seconds):
    if seconds < 1e-3:
        return f"{seconds * 1e6:.0f} µs"
    return f"{seconds * 1e3:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def race(work, interface, given, ours, peers=None, note=None, calls=1):
    """A row for functions that do the same work `calls` times. Of the `peers`, by name, the fastest is shown.

    `note` is a text, or makes one of our result and that peer's.
    """
    (spent, *theirs), (result, *their_results) = side_by_side(ours, *(peers or {}).values())
    row = {"work": work, "through": interface, "input": given, "textsweep": spelled(spent / calls)}
    if not peers:
        return row | {"peer": "", "its time": "", "ratio": "", "note": note or ""}
    fastest = theirs.index(min(theirs))
    return row | {
        "peer": list(peers)[fastest],
        "its time": spelled(theirs[fastest] / calls),
        "ratio": f"{theirs[fastest] / spent:.1f}x",
        "note": note(result, their_results[fastest]) if callable(note) else note or "",
    }
