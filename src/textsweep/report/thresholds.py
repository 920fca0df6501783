"""The page's table of aims. Every cell is worded here, so that the page's script only looks it up."""

import json
import re
from typing import NamedTuple

from textsweep.evaluation.aims import Aims
from textsweep.report.names import percent, percent_within, threshold_digits


class AimRow(NamedTuple):
    threshold: str
    assured: str
    quality: str
    reach: str
    is_assured: bool


def aim_rows(aims: Aims) -> dict[int, AimRow]:
    """By the aim, in thousandths."""
    return {
        int(level): AimRow(
            threshold_digits(threshold),
            percent(assured),
            percent_within(quality[0], quality[1:]),
            percent_within(reach[0], reach[1:]),
            assured >= int(level) / 1000,
        )
        for level, (threshold, assured, quality, reach) in aims.by_level.items()
    }


def config_line(aims: Aims) -> tuple[str, str]:
    """What stands before and after the aim in the line that saves its threshold."""
    end = "}"
    if aims.label:
        is_plain = re.fullmatch(r"\w+", aims.label) and aims.label.lower() != "null"
        end = f", label: {aims.label if is_plain else json.dumps(aims.label, ensure_ascii=False)}}}"
    return f"operating_point: {{{aims.names[0]}: ", end
