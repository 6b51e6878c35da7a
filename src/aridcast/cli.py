"""The command line. Each command is one call of the function of the same name."""

import io
import logging
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Literal

import typer

import aridcast

app = typer.Typer(
    help=aridcast.__doc__,
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)

registry = typer.Typer(help="List versions, promote one, or roll back.", no_args_is_help=True)
app.add_typer(registry, name="registry")

Study = Annotated[
    str, typer.Argument(help="vegetation, drought, either with -paper, or a YAML file.")
]
Name = Annotated[str, typer.Argument(help="The MLflow experiment and registered model.")]
NewName = Annotated[
    str | None,
    typer.Option(
        "--name", help="The MLflow experiment and registered model.", show_default="STUDY-FILE"
    ),
]
Data = Annotated[
    list[str] | None,
    typer.Option("--data", metavar="[VARIABLE=]FILE", help="A monthly CSV table. Repeatable."),
]
Set = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change a setting; VALUE is YAML. Repeatable."),
]
Out = Annotated[Path, typer.Option("--out", metavar="DIR", help="The folder for result tables.")]
Evaluation = Annotated[
    str | None, typer.Option(metavar="ID", help="An evaluation other than the newest complete one.")
]
RainOutlook = Annotated[
    list[str] | None,
    typer.Option(
        metavar="[REGION=]BELOW,NEAR,ABOVE",
        help="Chances in percent of below, near and above normal rain. Repeatable.",
    ),
]
Reason = Annotated[str, typer.Option(metavar="TEXT", help="Why, for the history.")]

OUT = Path("out")


@app.command()
def run(
    study: Study, data: Data = None, set: Set = None, name: NewName = None, out: Out = OUT
) -> None:
    """Train, select, forecast and project."""
    with _terminal(out):
        aridcast.run(study, data, set=set, name=name, out=out)


@app.command()
def train(
    study: Study, data: Data = None, set: Set = None, name: NewName = None, out: Out = OUT
) -> None:
    """Fit and cross-validate every model of a study."""
    with _terminal(out):
        trained = aridcast.train(study, data, set=set, name=name, out=out)
    typer.echo(f'Next: aridcast select "{trained.name}"')


@app.command()
def tune(
    study: Study,
    data: Data = None,
    set: Set = None,
    name: NewName = None,
    trials: Annotated[int, typer.Option(help="Trials in all, earlier ones included.")] = 24,
    minutes: Annotated[float | None, typer.Option(help="Start no trial after this long.")] = None,
    out: Out = OUT,
) -> None:
    """Search network settings on the CV folds, and train the best as a candidate."""
    with _terminal(out):
        tuned = aridcast.tune(
            study, data, set=set, name=name, trials=trials, minutes=minutes, out=out
        )
    typer.echo(f'Next: aridcast select "{tuned.name}"')


@app.command()
def compare_optimizers(
    study: Study,
    data: Data = None,
    set: Set = None,
    name: NewName = None,
    seeds: Annotated[int, typer.Option(help="Fits of each optimizer and rate.")] = 3,
    trials: Annotated[int, typer.Option(help="Rates to try for each; 0 for defaults only.")] = 8,
    out: Out = OUT,
) -> None:
    """Train the study's first architecture with each optimizer, at default and tuned rates."""
    with _terminal(out):
        aridcast.compare_optimizers(
            study, data, set=set, name=name, seeds=seeds, trials=trials, out=out
        )


@app.command()
def select(
    name: Name, data: Data = None, set: Set = None, evaluation: Evaluation = None, out: Out = OUT
) -> None:
    """Register the best CV-stable model, and promote it if it passes the gates."""
    with _terminal(out):
        aridcast.select(name, data, set=set, evaluation=evaluation, out=out)
    typer.echo(f'Next: aridcast forecast "{name}"')


@app.command()
def forecast(
    name: Name,
    data: Data = None,
    set: Set = None,
    rain_outlook: RainOutlook = None,
    rain_months: Annotated[int, typer.Option(help="The months that the rain outlook covers.")] = 3,
    out: Out = OUT,
) -> None:
    """Forecast the coming 12 months with the champion, from newer --data if given."""
    with _terminal(out):
        aridcast.forecast(
            name, data, set=set, rain_outlook=rain_outlook, rain_months=rain_months, out=out
        )


@app.command()
def project(name: Name, data: Data = None, set: Set = None, out: Out = OUT) -> None:
    """Project the champion, or a model's folder such as ./model, under climate scenarios."""
    with _terminal(out):
        aridcast.project(name, data, set=set, out=out)


@app.command()
def spei(
    out: Annotated[Path, typer.Option(metavar="FILE", help="The table to write.")],
    data: Data = None,
    scale: Annotated[list[int] | None, typer.Option(help="Months, 1 to 48. Repeatable.")] = None,
    latitude: Annotated[
        float | None, typer.Option(metavar="DEG", help="South is negative.")
    ] = None,
    calibration: Annotated[
        str | None, typer.Option(metavar="1981-2010", show_default="the whole record")
    ] = None,
    index: Annotated[Literal["spei", "spi"], typer.Option(help="SPI needs rain alone.")] = "spei",
    fit: Annotated[Path | None, typer.Option(metavar="FILE", help="Use a saved fit.")] = None,
    save_fit: Annotated[Path | None, typer.Option(metavar="FILE", help="Save the fit.")] = None,
    events: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the droughts.")] = None,
    decomposition: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write trend, season and residual.")
    ] = None,
    set: Set = None,
) -> None:
    """Compute SPEI or SPI from monthly weather."""
    with _terminal():
        aridcast.spei(
            data,
            scale or (),
            latitude=latitude,
            calibration=calibration,
            index=index,
            fit=fit,
            set=set,
            out=out,
            events=events,
            decomposition=decomposition,
            save_fit=save_fit,
        )


@registry.command("list")
def list_models() -> None:
    """The registered models."""
    with _terminal():
        aridcast.list_models()


@registry.command()
def show(name: Name) -> None:
    """Every version, and the champion's model card."""
    with _terminal():
        aridcast.show(name)


@registry.command()
def history(name: Name) -> None:
    """Who moved the champion, when and why."""
    with _terminal():
        aridcast.history(name)


@registry.command()
def promote(
    name: Name,
    version: int,
    reason: Reason = "",
    force: Annotated[bool, typer.Option("--force", help="Override the policy.")] = False,
) -> None:
    """Make a version the champion, if it passes the gates."""
    with _terminal():
        aridcast.promote(name, version, reason=reason, force=force)


@registry.command()
def rollback(name: Name, reason: Reason = "") -> None:
    """Go back to the champion before this one."""
    with _terminal():
        aridcast.rollback(name, reason=reason)


@contextmanager
def _terminal(out: Path | None = None) -> Iterator[None]:
    """Progress on standard output; a user's error as one message and its exit status."""
    os.environ.setdefault("MLFLOW_LOGGING_LEVEL", "WARNING")
    # A scheduler's stop request should close runs and workers as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    logger = logging.getLogger("aridcast")
    logger.setLevel(logging.INFO)
    logger.handlers = [logging.StreamHandler(sys.stdout)]
    logger.propagate = False
    # A closed pipe, as after `| head`, is no reason for a traceback.
    logging.raiseExceptions = False
    try:
        yield
    except aridcast.AridcastError as error:
        typer.echo(f"Error: {error}", err=True)
        raise typer.Exit(error.exit_status) from None
    if out:
        typer.echo(f"\nThe tables are in {out}. `mlflow ui` shows the runs.")
