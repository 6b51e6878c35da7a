"""The command line. Each command is one call of the function of the same name."""

import shlex
from pathlib import Path
from typing import Annotated, Literal

import typer

import aridcast
from aridcast.terminal import terminal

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
    typer.Option(
        "--data", metavar="[VARIABLE=]FILE", help="CSV, xlsx, Parquet or NetCDF. Repeatable."
    ),
]
Set = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change a setting; VALUE is YAML. Repeatable."),
]
Out = Annotated[Path, typer.Option("--out", metavar="DIR", help="The folder for the results.")]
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
    """Train, select, forecast, project and report."""
    with terminal():
        result = aridcast.run(study, data, set=set, name=name, out=out)
    _next(out, "ui", result.trained.name)


@app.command()
def train(
    study: Study, data: Data = None, set: Set = None, name: NewName = None, out: Out = OUT
) -> None:
    """Fit and cross-validate every model of a study."""
    with terminal():
        trained = aridcast.train(study, data, set=set, name=name, out=out)
    _next(out, "select", trained.name)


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
    with terminal():
        tuned = aridcast.tune(
            study, data, set=set, name=name, trials=trials, minutes=minutes, out=out
        )
    _next(out, "select", tuned.name)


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
    with terminal():
        compared = aridcast.compare_optimizers(
            study, data, set=set, name=name, seeds=seeds, trials=trials, out=out
        )
    _next(out, "select", compared.trained.name)


@app.command()
def select(
    name: Name, data: Data = None, set: Set = None, evaluation: Evaluation = None, out: Out = OUT
) -> None:
    """Register the best CV-stable model, and promote it if it passes the gates."""
    with terminal():
        aridcast.select(name, data, set=set, evaluation=evaluation, out=out)
    _next(out, "forecast", name)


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
    with terminal():
        aridcast.forecast(
            name, data, set=set, rain_outlook=rain_outlook, rain_months=rain_months, out=out
        )
    _next(out, "report", name)


@app.command()
def project(name: Name, data: Data = None, set: Set = None, out: Out = OUT) -> None:
    """Project the champion, or a model's folder such as ./model, under climate scenarios."""
    with terminal():
        projected = aridcast.project(name, data, set=set, out=out)
    if projected.run_id:
        _next(out, "report", name)


@app.command()
def report(name: Name, data: Data = None, set: Set = None, out: Out = OUT) -> None:
    """Write report.html, with its figures and tables."""
    with terminal():
        aridcast.report(name, data, set=set, out=out)
    _next(out, "ui", name)


@app.command()
def check(
    data: Data = None,
    set: Set = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the tidy table.")] = None,
) -> None:
    """Show what is understood of your files."""
    with terminal():
        aridcast.check(data, set=set, out=out)


@app.command()
def init(study: Study, file: Path) -> None:
    """Write a study file to edit."""
    with terminal():
        aridcast.init(study, file)


@app.command()
def ui(
    name: Annotated[
        str | None, typer.Argument(help="The study to show.", show_default="the latest")
    ] = None,
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, show_default="5000, or a free one")
    ] = None,
) -> None:
    """Browse the runs in MLflow, on this machine only."""
    with terminal():
        aridcast.ui(name, port=port)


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
    with terminal():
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
    with terminal():
        aridcast.list_models()


@registry.command()
def show(name: Name) -> None:
    """Every version, and the champion's model card."""
    with terminal():
        aridcast.show(name)


@registry.command()
def history(name: Name) -> None:
    """Who moved the champion, when and why."""
    with terminal():
        aridcast.history(name)


@registry.command()
def promote(
    name: Name,
    version: int,
    reason: Reason = "",
    force: Annotated[bool, typer.Option("--force", help="Override the policy.")] = False,
) -> None:
    """Make a version the champion, if it passes the gates."""
    with terminal():
        aridcast.promote(name, version, reason=reason, force=force)


@registry.command()
def rollback(name: Name, reason: Reason = "") -> None:
    """Go back to the champion before this one."""
    with terminal():
        aridcast.rollback(name, reason=reason)


def _next(out: Path, *command: str) -> None:
    typer.echo(f"\nThe results are in {out}.\nNext: {shlex.join(['aridcast', *command])}")
