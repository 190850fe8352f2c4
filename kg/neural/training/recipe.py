"""Every choice that shapes a training run."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    """The rates fall to zero at `steps`, or after `minutes` of training if that comes first.

    A step has two batches, each with the given numbers of pieces from corpora, examples and definitions.
    """

    steps: int = 4000
    minutes: float | None = None
    seed: int = 0
    gloss_model: str = "sentence-transformers/all-MiniLM-L6-v2"
    context_model: str = "sentence-transformers/all-MiniLM-L12-v2"
    keep: float = 0.55
    dimensions: int = 256
    corpus_pieces: int = 580
    example_pieces: int = 190
    definition_pieces: int = 190
    rate: float = 2.5e-4
    layer_decay: float = 0.9
    head_rate: float = 6e-4
    offset_rate: float = 0.005
    dropout: float = 0.1
    prior_weight: float = 0.6
    gloss_weight: float = 0.3
    batch_weight: float = 0.1


# The early phases are counted in steps, so that a run can be lengthened or shortened when it is resumed.
# A short run goes through them sooner. `done` is the share of the run that is over.


def pace(step: int, done: float) -> float:
    """The share of the peak rates: they rise, stay level, and fall to zero over the last 60%."""
    return min(max((step + 1) / 50, done / 0.05), 1, (1 - done) / 0.6)


def unpruned(step: int, done: float) -> float:
    """The share of the pruning that is still to come. It goes fast at first, while there is most to spare."""
    return (1 - min(max((step - 100) / 600, (done - 0.1) / 0.3, 0), 1)) ** 2
