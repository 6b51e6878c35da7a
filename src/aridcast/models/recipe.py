"""A candidate model before it is fitted."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    """``model`` names an architecture or a baseline; ``dropout`` None is the architecture's own."""

    model: str
    window: int = 24
    dropout: float | None = None
    pooled: bool = False
    optimizer: str = "adam"
    learning_rate: float = 0.001
    batch_size: int = 16
