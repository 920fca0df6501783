"""Work in batches, on threads. Compiled kernels release the GIL, and results never depend on the count."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from itertools import chain, islice
from typing import TextIO

THREADS_VARIABLE = "TEXTSWEEP_THREADS"
_BLOCK_CHARS = 300_000


@dataclass(frozen=True)
class Replay[A]:
    """A stream that can be gone through again and again."""

    start: Callable[[], Iterable[A]]

    def __iter__(self) -> Iterator[A]:
        return iter(self.start())


def processor_count() -> int:
    return os.process_cpu_count() or 1


def thread_count() -> int:
    return max(1, min(processor_count(), int(os.environ.get(THREADS_VARIABLE, 4))))


def text_blocks(texts: Iterable[str], most_rows: int = 4096) -> Iterator[list[str]]:
    """Batches of texts, small enough to stay in the processor's cache and large enough to hide Python's share."""
    block, room = list[str](), _BLOCK_CHARS
    for text in texts:
        block.append(text)
        if (room := room - len(text)) < 0 or len(block) == most_rows:
            yield block
            block, room = [], _BLOCK_CHARS
    if block:
        yield block


def map_ordered[A, B](work: Callable[[A], B], items: Iterable[A]) -> Iterator[B]:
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


@cache
def keep_terminal() -> TextIO:
    """Standard error as it is at the first call. A job calls this before it sends standard error to its log."""
    return os.fdopen(os.dup(2), "w")


def progress[A](items: Iterable[A], title: str, unit: str, total: int | None = None) -> Iterable[A]:
    """A bar that appears only on a terminal, and only once the work has taken two seconds."""
    terminal = keep_terminal() if keep_terminal.cache_info().currsize else sys.stderr
    if not (terminal and terminal.isatty()):
        return items
    from tqdm import tqdm

    return tqdm(items, title, total, leave=False, file=terminal, unit=f" {unit}", delay=2)
