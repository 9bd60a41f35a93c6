"""How the sets show themselves and their work."""

from collections.abc import Iterator

import numpy as np

from wavecred.bands.sets.draws import Batch, Source
from wavecred.progress import progress
from wavecred.results.base import Result


class PrintedResult(Result):
    """A result that reads the same at the prompt as when printed."""

    def __repr__(self) -> str:
        return str(self)


def with_progress(source: Source, count: int, rng: np.random.Generator) -> Iterator[Batch]:
    """Yield `count` draws in batches, under a progress bar."""
    with progress(count, "draws") as bar:
        for batch in source.batches(count, rng):
            yield batch
            bar.update(batch.count)
