"""The registry's commands: look at versions, promote one, and roll back."""

import logging
from dataclasses import asdict, dataclass, fields

import pandas as pd

from aridcast.errors import InputError, NoModelError
from aridcast.reporting.tables import as_text
from aridcast.selection.moves import Move, rollback_target, withdrawn
from aridcast.settings import Study
from aridcast.steps.gates import load_gate, policy_gate
from aridcast.study_files import load_policy
from aridcast.tracking import registry
from aridcast.tracking.connection import UnknownNameError, open_store
from aridcast.tracking.history import move_champion, moves_of
from aridcast.tracking.registry import CHALLENGER, Registered
from aridcast.tracking.store import open_experiment

log = logging.getLogger(__name__)

LONGEST_REASON = 1000


@dataclass(frozen=True, eq=False)
class ShowResult:
    """``card`` is the champion's model card."""

    versions: pd.DataFrame
    card: str | None


def list_models() -> pd.DataFrame:
    """The registered models of the store."""
    try:
        with open_store() as store:
            models = Registered.all_in(store)
    except UnknownNameError as error:
        log.info("%s", error)
        models = []
    rows = [(m.name, m.champion, m.aliases.get(CHALLENGER), len(moves_of(m))) for m in models]
    return _shown(pd.DataFrame(rows, columns=["name", "champion", "challenger", "moves"]), "models")


def show(name: str) -> ShowResult:
    """Every version of a model, and its champion's model card."""
    with open_experiment(name) as experiment:
        registered, known = Registered.of(experiment), registry.versions(experiment)
        replaced = withdrawn(moves_of(registered))
        rows = [
            {
                "version": number,
                "status": ", ".join(a for a, v in registered.aliases.items() if v == number)
                or "withdrawn" * (number in replaced),
                "created": pd.Timestamp(version.stored.creation_timestamp, unit="ms").floor("s"),
                **{key: version.tags.get(key) for key in ("model", "projection_model", "data")},
                **{key: version.scores.get(key) for key in ("cv_rmse", "cv_skill", "test_rmse")},
            }
            for number, version in known.items()
        ]
    table, champion = _shown(pd.DataFrame(rows), "versions"), known.get(registered.champion or 0)
    if champion:
        log.info("\nThe champion, version %d: %s", champion.number, champion.stored.description)
    return ShowResult(table, champion.stored.description if champion else None)


def history(name: str) -> pd.DataFrame:
    """Every move of ``name@champion``, oldest first."""
    with open_experiment(name) as experiment:
        moves = moves_of(Registered.of(experiment))
    columns = [field.name for field in fields(Move)]
    return _shown(pd.DataFrame(map(asdict, moves), columns=columns), "moves")


def promote(name: str, version: int, *, reason: str = "", force: bool = False) -> Move | None:
    """Make a version the champion. None if it is so already.

    It must load and reproduce its stored predictions. It must also pass the policy, and do as well
    as the champion on the same folds, unless ``force`` is given with a ``reason``.
    """
    reason = _checked(reason)
    if force and not reason:
        raise InputError("--force needs a --reason, which the history keeps.")
    with open_experiment(name) as experiment, load_gate() as gate:
        wanted = registry.version_of(experiment, version)
        gate.check(wanted)
        while (registered := Registered.of(experiment)).champion != version:
            passed, why = True, "forced past the policy"
            if not force:
                study = Study(**wanted.load().study)
                policy = registered.policy or load_policy(study.policy)
                champion = registry.versions(experiment).get(registered.champion or 0)
                passed, why = policy_gate(wanted, champion, policy, study)
            if not passed:
                raise NoModelError(
                    f"Version {version} was not promoted: {why}. To override that, add --force "
                    "and a --reason."
                )
            why = f"{reason} ({why})" if reason else why
            if move := move_champion(experiment, "promote", registered.champion, version, why):
                log.info("Version %d is the champion of '%s': %s.", version, name, why)
                return move
    log.info("Version %d is the champion of '%s' already.", version, name)
    return None


def rollback(name: str, *, reason: str = "") -> Move:
    """Go back to the champion before the present one. Each call goes one further."""
    reason = _checked(reason) or "no reason given"
    with open_experiment(name) as experiment, load_gate() as gate:
        while True:
            registered, known = Registered.of(experiment), registry.versions(experiment)
            target = rollback_target(moves_of(registered), known)
            if target is None:
                raise NoModelError(
                    f"'{name}' has no earlier champion to go back to. `aridcast registry promote` "
                    "takes any version."
                )
            gate.check(known[target])
            if move := move_champion(experiment, "rollback", registered.champion, target, reason):
                log.info("Version %d is the champion of '%s' again.", target, name)
                return move


def _checked(reason: str) -> str:
    if len(reason) > LONGEST_REASON:
        raise InputError(f"A reason has up to {LONGEST_REASON} characters; got {len(reason)}.")
    return " ".join(reason.split())


def _shown(table: pd.DataFrame, rows: str) -> pd.DataFrame:
    numbers = table.columns.intersection(["champion", "challenger", "from_version", "to_version"])
    table = table.astype(dict.fromkeys(numbers, "Int64"))
    text = table.astype(dict.fromkeys(numbers, "string")).fillna(dict.fromkeys(numbers, "-"))
    log.info("%s", as_text(text) if len(table) else f"There are no {rows}.")
    return table
