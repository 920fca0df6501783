"""Work in batches, on threads. Compiled kernels release the GIL, and results never depend on the count."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain, islice
from typing import Generic, TypeVar

A = TypeVar("A")
B = TypeVar("B")

THREADS_VARIABLE = "TEXTSWEEP_THREADS"


@dataclass(frozen=True)
class Replay(Generic[A]):
    """A stream that can be gone through again and again."""

    start: Callable[[], Iterable[A]]

    def __iter__(self) -> Iterator[A]:
        return iter(self.start())


def thread_count() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, min(usable, int(os.environ.get(THREADS_VARIABLE, 4))))


def batched(items: Iterable[A], size: int) -> Iterator[list[A]]:
    stream = iter(items)
    while batch := list(islice(stream, size)):
        yield batch


def map_ordered(work: Callable[[A], B], items: Iterable[A]) -> Iterator[B]:
    """Like `map`, on threads, with no more items in flight than there are threads to spare."""
    stream = iter(items)
    head = list(islice(stream, 2))
    threads = thread_count()
    if len(head) < 2 or threads == 1:
        yield from map(work, chain(head, stream))
        return
    with ThreadPoolExecutor(threads) as pool:
        running: deque[Future[B]] = deque()
        for item in chain(head, stream):
            running.append(pool.submit(work, item))
            if len(running) > threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def progress(items: Iterable[A], title: str, unit: str, total: int | None = None) -> Iterable[A]:
    """A bar that appears only on a terminal, and only once the work has taken two seconds."""
    if not os.isatty(2):
        return items
    from tqdm import tqdm

    return tqdm(items, title, total, leave=False, unit=f" {unit}", delay=2)
