"""What a reader came for, with which the page and the summary both begin."""

from dataclasses import dataclass
from typing import Self

from textsweep.report import sentences
from textsweep.report.advice import next_step
from textsweep.report.findings import findings
from textsweep.report.names import counted
from textsweep.report.results import Results
from textsweep.report.sections import Failure, sections_of

_FAILURES = 3


@dataclass(frozen=True)
class Opening:
    result: str  # without a capital or a full stop
    sureness: str
    without_copies: str | None
    failures: list[Failure]
    next_step: str
    answering: list[str]  # where the model rejects texts, or has a threshold
    findings: list[str]

    @classmethod
    def of(cls, results: Results) -> Self:
        sections, point = sections_of(results.split.task), results.metrics.get("operating_point")
        result, span = sections.plain_result(results)
        if point and "coverage" in point["test"]:
            result += ", if it answers them all"
        judged = (
            f"{span}, judged on {counted(len(results.test), 'test text')} that played no part in making it."
        )
        return cls(
            result=result,
            sureness=judged,
            without_copies=sentences.without_copies(results),
            failures=sections.failures(results)[:_FAILURES],
            next_step=next_step(results),
            answering=list(
                filter(None, [sentences.none_of_these(results), sentences.operating_point(results)])
            ),
            findings=findings(results),
        )
