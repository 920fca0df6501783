"""The column that orders the rows: numbers, or dates in whichever spelling the whole column bears out."""

import calendar
from collections.abc import Callable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from textsweep.compute.sparse import Array
from textsweep.errors import InputError

_DATE = (
    r"(?i)^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
    r"(?P<first>\d{1,4}|[a-z]+)(?:st|nd|rd|th)?[-/. ]+"
    r"(?P<second>\d\d?|[a-z]+)(?:st|nd|rd|th)?[-/., ]+(?P<third>\d{1,4})"
    r"(?:(?:T|,? +(?:at )?)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<seconds>\d\d(?:\.\d+)?))? ?(?P<half>[ap]m)?"
    r" ?(?:z|utc|gmt)?(?:(?P<sign>[+-])(?P<zone_hour>\d\d):?(?P<zone_minute>\d\d)?)?)?$"
)
_MONTHS = {
    name.lower()[:length]: number
    for number, name in enumerate(calendar.month_name)
    for length in (3, 4, 9)
    if name
}
_ORDERS = {  # the fields that hold the year, the month and the day
    "year first": ("first", "second", "third"),
    "day first": ("third", "second", "first"),
    "month first": ("third", "first", "second"),
}


class Moments:
    """Reads a column chunk by chunk in every way that it allows so far, and at the end in the one that is left."""

    def __init__(self, column: str, date_format: str | None) -> None:
        self._column, self._date_format = column, date_format
        self._readings: dict[str, list[Array]] | None = None
        self._doubt = ""  # the first cell that two readings differ on

    def add(self, cells: pa.StringArray, place: Callable[[int], str]) -> None:
        cells = pc.utf8_trim_whitespace(pc.replace_substring_regex(cells, r"[\s\x{a0}\x{202f}]+", " "))
        own = {"given": _by_format(cells, self._date_format)} if self._date_format else _readings(cells)
        earlier = self._readings or {name: [] for name in own}
        self._readings = {
            name: [*chunks, own[name]] for name, chunks in earlier.items() if np.isfinite(own[name]).all()
        }
        if not self._readings:
            row = max(int(np.isfinite(own[name]).argmin()) for name in earlier)
            expected = self._date_format or (
                "those before it" if row or any(earlier.values()) else "2024-12-31"
            )
            raise self._fault(
                f"{place(row)}: {cells[row].as_py()[:60]!r}", f"is no number or date like {expected}"
            )
        if not self._doubt and (differ := np.ptp([own[name] for name in self._readings], axis=0) > 0).any():
            self._doubt = f"{place(int(differ.argmax()))}: {cells[int(differ.argmax())].as_py()!r}"

    def values(self) -> Array:
        """A number per row, which grows with time."""
        readings = {name: np.concatenate(chunks) for name, chunks in (self._readings or {}).items()}
        first, *others = readings.values()
        if any(
            not np.array_equal(np.argsort(first, kind="stable"), np.argsort(own, kind="stable"))
            for own in others
        ):
            raise self._fault(self._doubt, f"can be read {' or '.join(readings)}, and so can every other")
        return first

    def _fault(self, cell: str, problem: str) -> InputError:
        return InputError(
            f"{cell} in {self._column!r} {problem}. Write all dates as 2024-12-31, or set `date_format` under `split` "
            "(--date-format), as in '%d/%m/%Y'."
        )


def _seconds(moments: pd.Series) -> Array:
    return (moments - pd.Timestamp(0, tz="UTC")).dt.total_seconds().to_numpy(float, na_value=np.nan)


def _by_format(cells: pa.StringArray, date_format: str) -> Array:
    return _seconds(pd.to_datetime(cells.to_pandas(), format=date_format, utc=True, errors="coerce"))


def _readings(cells: pa.StringArray) -> dict[str, Array]:
    """Each row's number under each reading, or NaN where it does not fit."""
    is_iso = pc.match_substring_regex(cells, r"^(\d{4}-\d\d|\d{8}($|[T ]))")
    iso = _by_format(pc.if_else(is_iso, cells, ""), "ISO8601")
    readings = {
        "as a number": pd.to_numeric(cells.to_pandas(), errors="coerce").to_numpy(float, na_value=np.nan)
    }
    if np.isfinite(iso).all() or np.isfinite(readings["as a number"]).all():  # the usual cases need no more
        return readings | dict.fromkeys(_ORDERS, np.full(len(iso), np.nan)) | {"year first": iso}
    fields = cells.to_pandas().str.extract(_DATE)
    readings |= {
        name: _date(*(fields[own] for own in order)) + _time(fields) for name, order in _ORDERS.items()
    }
    # 01/Jun/25 is never written year first, though 2025/Jun/01 is.
    unheard_of = (fields["first"].str.len() < 4) & fields["second"].str.isalpha()
    spelled_out = np.where(unheard_of.to_numpy(bool, na_value=False), np.nan, readings["year first"])
    return readings | {"year first": np.where(np.isfinite(iso), iso, spelled_out)}


def _number(field: pd.Series) -> pd.Series:
    return pd.to_numeric(field, errors="coerce").astype(float)


def _date(year: pd.Series, month: pd.Series, day: pd.Series) -> Array:
    years = _number(year.where(year.str.len().isin([2, 4])))
    parts = {
        "year": years + 1900 * (years < 100) + 100 * (years < 69),  # as `strptime` reads two digits
        "month": _number(month).fillna(month.str.lower().map(_MONTHS).astype(float)),
        "day": _number(day.where(day.str.len() <= 2)),
    }
    frame = pd.DataFrame(parts)
    possible = frame["month"].between(1, 12) & frame["day"].between(1, 31) & frame["year"].between(1000, 9999)
    return _seconds(pd.to_datetime(frame[possible], utc=True, errors="coerce").reindex(frame.index))


def _time(fields: pd.DataFrame) -> Array:
    """Seconds since midnight in UTC."""
    hour, minute, seconds, zone_hour, zone_minute = (
        _number(fields[name]).fillna(0) for name in ("hour", "minute", "seconds", "zone_hour", "zone_minute")
    )
    half = fields["half"].fillna("").str.lower()
    hour = hour.where(half == "", hour % 12 + 12 * (half == "pm"))
    zone = (60 * zone_hour + zone_minute) * np.where(fields["sign"].fillna("") == "-", -1, 1)
    return (3600 * hour + 60 * (minute - zone) + seconds).to_numpy(float)
