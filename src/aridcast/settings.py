"""Typed settings of a study and of a selection policy. Unknown keys are refused."""

import re
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PositiveFloat,
    PositiveInt,
    field_validator,
    model_validator,
)

BASELINE = "baseline"
OBSERVED = "observed"
# The most months ahead that can be forecast.
LEADS = 12
COMPUTE_SETTINGS = ("jobs", "scheduler")

Optimizer = Literal["adam", "rmsprop", "sgd", "adadelta", "adagrad", "adamax", "nadam"]
OPTIMIZERS: tuple[Optimizer, ...] = get_args(Optimizer)
Baseline = Literal[
    "climatology",
    "same_month_last_year",
    "damped_persistence",
    "ridge",
    "persistence",
    "autoregression",
    "arithmetic",
]
LONGEST_SCALE = 48
Scale = Annotated[int, Field(ge=1, le=LONGEST_SCALE)]

# The EVI paper's figures for the Middle East and North Africa.
PAPER_SCENARIOS = (
    {"name": "SSP2-4.5", "warming": 1.5, "rain_percent": -8},
    {"name": "SSP5-8.5", "warming": 2.8, "rain_percent": -15},
)


def _distinct_names(value: Any) -> Any:
    names = value if isinstance(value, list | tuple) else [value]
    return list(dict.fromkeys(str(name) for name in names))


Names = Annotated[tuple[str, ...], BeforeValidator(_distinct_names)]
SomeNames = Annotated[Names, Field(min_length=1)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Download(Section):
    url: str
    sha256: str


class Columns(Section):
    """Headers in the user's files, where they are not among the usual ones."""

    target: SomeNames | None = None
    region: SomeNames | None = None
    date: SomeNames | None = None
    precipitation: SomeNames | None = None
    temperature: SomeNames | None = None
    valid_pixels: SomeNames | None = None
    tmin: SomeNames | None = None
    tmax: SomeNames | None = None
    pet: SomeNames | None = None
    balance: SomeNames | None = None
    latitude: SomeNames | None = None
    longitude: SomeNames | None = None


class Units(Section):
    """Of the user's files, where they are not mm a month and °C and the files do not say so."""

    precipitation: str | None = None
    pet: str | None = None
    balance: str | None = None
    temperature: str | None = None
    tmin: str | None = None
    tmax: str | None = None


class ScaleFactors(Section):
    """What the files' numbers are multiplied by, before their units count."""

    target: PositiveFloat = 1
    precipitation: PositiveFloat = 1
    pet: PositiveFloat = 1
    balance: PositiveFloat = 1
    temperature: PositiveFloat = 1
    tmin: PositiveFloat = 1
    tmax: PositiveFloat = 1


class Drought(Section):
    """Makes SPEI the target: the data's own, or one computed from their weather."""

    scale: Scale = 12
    input: Literal["auto", "series", "weather"] = "auto"
    latitude: Annotated[float, Field(ge=-90, le=90)] | None = None
    calibration: tuple[int, int] | None = None

    @field_validator("calibration", mode="before")
    @classmethod
    def _split_period(cls, value: Any) -> Any:
        return re.findall(r"\d+", value) if isinstance(value, str) else value

    @property
    def calibration_years(self) -> range | None:
        return range(min(self.calibration), max(self.calibration) + 1) if self.calibration else None


class Quality(Section):
    min_valid_pixels: PositiveInt | None = None
    clip: tuple[float, float] | None = None
    driver_gaps: Literal["climatology", "interpolate"] = "climatology"

    @property
    def interpolate_drivers(self) -> bool:
        return self.driver_gaps == "interpolate"

    @field_validator("clip")
    @classmethod
    def _ordered(cls, clip: tuple[float, float] | None) -> tuple[float, float] | None:
        if clip and clip[0] >= clip[1]:
            raise ValueError("the lower bound must come first")
        return clip


class Split(Section):
    train_end: int | None = None
    test_start: int | None = None


class Network(Section):
    window: PositiveInt = 24
    dropout: Annotated[float, Field(ge=0, lt=1)] | None = None
    pooled: bool = False
    optimizer: Optimizer = "adam"
    learning_rate: PositiveFloat = 0.001
    batch_size: PositiveInt = 16
    most_batches: PositiveInt | None = None
    size: float = Field(default=1, ge=0.125, le=4)
    transform: Literal["zscore", "anomaly"] = "zscore"
    base: Literal["ridge", "gaussian_process", "autoregression", "arithmetic"] | None = None


class Ensembles(Section):
    """Seed ensembles of the ``best`` architectures, and their blends."""

    best: int = Field(default=0, ge=0)
    seeds: int = Field(default=3, ge=2, le=20)
    ridge_share: float = Field(default=0, ge=0, lt=1)


class Comparison(Section):
    """With ``optimizers``, a study trains one architecture with each, at its default rate."""

    optimizers: tuple[Optimizer, ...] = ()
    free_run_years: int = Field(default=0, ge=0, le=100)


class Stopping(Section):
    epochs: PositiveInt = 150
    patience: PositiveInt | None = 20


class CrossValidation(Stopping):
    epochs: PositiveInt = 50
    patience: PositiveInt | None = 8
    folds: int = Field(default=3, ge=2)
    lead_in: int = Field(default=24, ge=12)
    blocks: Literal["equal", "whole_years", "holdout"] = "equal"
    most_share: float = Field(default=1, gt=0, le=1)
    permutations: int = Field(default=0, ge=0, le=20)


class Plateau(Section):
    factor: float = Field(default=0.5, gt=0, lt=1)
    patience: PositiveInt = 10
    min_rate: float = Field(default=1e-6, ge=0)


class Scenario(Section):
    """Changes that grow linearly from the end of the record to December of ``by``."""

    name: str = Field(min_length=1, max_length=100)
    warming: float = Field(default=0, ge=-10, le=10)
    rain_percent: float = Field(default=0, ge=-100, le=200)
    by: int = 2050


class Projection(Section):
    end: int = Field(default=2050, le=2100)
    chains: int = Field(default=100, ge=2, le=20_000)
    weather: Literal["resampled", "average"] = "resampled"
    # Average weather is the EVI paper's method, which has no refits.
    refits: bool = Field(default_factory=lambda given: given.get("weather") != "average")
    drought_year: int | None = None

    @property
    def varies(self) -> bool:
        return self.weather == "resampled"


class Study(Section):
    source: Download | Literal["simulated"] | None = None
    encoding: str = "utf-8"
    columns: Columns = Columns()
    units: Units = Units()
    scale_factors: ScaleFactors = ScaleFactors()
    regions: SomeNames | None = None
    coordinates: str | None = None
    drought: Drought | None = None
    drivers: Names = ("precipitation", "temperature")
    quality: Quality = Quality()
    split: Split = Split()
    architectures: SomeNames
    baselines: tuple[Baseline, ...] = ("climatology", "damped_persistence")
    network: Network = Network()
    ensembles: Ensembles = Ensembles()
    comparison: Comparison = Comparison()
    training: Stopping = Stopping()
    cv: CrossValidation = CrossValidation()
    plateau: Plateau | None = Plateau()
    policy: str = "vegetation-paper"
    refit: bool = False
    horizon: Annotated[int, Field(ge=1, le=LEADS)] | None = None
    intervals: Literal["ninety_percent", "two_sigma"] = "ninety_percent"
    scenarios: tuple[Scenario | str, ...] | None = None  # a text is a file or folder
    projection: Projection = Projection()
    device: Literal["auto", "cpu", "gpu"] = "auto"
    seed: int = Field(default=42, ge=0, lt=2**32)
    jobs: PositiveInt | None = None
    # Never stored: a later step may run where that cluster is not.
    scheduler: str | None = Field(default=None, exclude=True)

    @property
    def leads(self) -> int:
        """Months ahead that are backtested. SPEI's skill can last for as long as its scale."""
        return LEADS + (self.drought.scale if self.drought else 0)

    @property
    def compute(self) -> dict[str, Any]:
        """Where the work is done, as overrides for a later step."""
        return {key: getattr(self, key) for key in COMPUTE_SETTINGS}

    @property
    def fitting(self) -> dict[str, Any]:
        """What decides a fit's result, beside its data, its fold and its own settings."""
        return self.model_dump(mode="json", include={"quality", "cv", "training", "plateau"})

    @field_validator("scenarios", mode="before")
    @classmethod
    def _expand_scenarios(cls, value: Any) -> Any:
        if value in ("paper", ["paper"]):
            return PAPER_SCENARIOS
        return [value] if isinstance(value, str) else value

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.network.window > self.cv.lead_in:
            raise ValueError(
                f"network.window ({self.network.window}) may not exceed cv.lead_in "
                f"({self.cv.lead_in}), the months before the first one that folds use"
            )
        if self.drought and self.cv.permutations:
            raise ValueError("a drought study takes no cv.permutations")
        if not self.drought and "arithmetic" in (*self.baselines, self.network.base):
            raise ValueError("the arithmetic model needs a drought study")
        if self.ensembles.ridge_share and "ridge" not in self.baselines:
            raise ValueError(
                "ensembles.ridge_share needs ridge among the baselines; or set it to 0"
            )
        return self


class Stability(Section):
    """Bars that CV scores must exceed. One that is unset is not applied."""

    mean_r2_above: float | None = None
    worst_region_r2_above: float | None = None
    skill_above: float | None = None
    folds_won_above: float | None = None
    regions_won_above: float | None = None
    confidence_above: float | None = None


class HindcastGate(Section):
    skill_above: float | None = None
    confidence_above: float | None = None


class Policy(Section):
    stable: Stability
    rank_by: Literal["cv_r2", "cv_skill"]
    select_baselines: bool = False
    hindcast: HindcastGate = HindcastGate()
