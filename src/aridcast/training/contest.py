"""A study's candidates: each model by itself, then ensembles and blends of the best networks."""

import itertools
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from aridcast.models.recipe import Member, Recipe
from aridcast.training.candidate import Candidate
from aridcast.training.dispatch import Dispatcher, dispatcher
from aridcast.training.fit import FitResult
from aridcast.training.plan import Plan

Results = dict[Member, list[FitResult]]


def candidate_count(plan: Plan) -> int:
    """If no network fails."""
    best = min(plan.study.ensembles.best, len(plan.networks))
    blends = (best > 1) + bool(best and plan.study.ensembles.ridge_share)
    return len(plan.linear_models) + len(plan.networks) + best + blends


@contextmanager
def candidates(plan: Plan, results: Results) -> Iterator[Iterator[Candidate]]:
    """The iterator gives each candidate once all its fits are in. ``results`` are in already."""
    fits = sum(len(plan.fits(member)) for member in plan.networks.values())
    with dispatcher(plan.study, most=fits) as pool:
        yield _contest(plan, pool, results)


def _contest(plan: Plan, pool: Dispatcher, results: Results) -> Iterator[Candidate]:
    recipes = [Recipe.of(*named) for named in (plan.linear_models | plan.networks).items()]
    screened = []
    for candidate in fitted(plan, pool, recipes, results):
        if candidate.recipe.name in plan.networks and not candidate.failure:
            screened.append((candidate.summary["cv_rmse"], candidate.recipe.name))
        yield candidate

    best = sorted(screened)[: plan.study.ensembles.best]
    # An ensemble takes the name and place of its first seed, whose high score may have been luck.
    recipes = [
        over_seeds(name, plan.networks[name], plan.study.ensembles.seeds) for _, name in best
    ]
    failed = set()
    for candidate in fitted(plan, pool, recipes, results):
        if candidate.failure:
            failed.add(candidate.recipe.name)
        yield candidate

    for recipe in _blends([r for r in recipes if r.name not in failed], plan):
        yield Candidate(plan, recipe, results)


def fitted(
    plan: Plan, pool: Dispatcher, recipes: Sequence[Recipe], results: Results
) -> Iterator[Candidate]:
    """Fit the members that ``results`` lacks, and add them to it."""
    members = list(dict.fromkeys(m for r in recipes for m in r.shares if m not in results))
    waiting, unlogged = list(recipes), {member for member in members if member.is_network}
    arriving = pool.start([plan.fits(member) for member in members])
    for news in itertools.chain([{}], ({members[n]: fits} for n, fits in arriving)):
        results |= news
        for recipe in [r for r in waiting if r.shares.keys() <= results.keys()]:
            introduces = tuple(member for member in recipe.shares if member in unlogged)
            waiting.remove(recipe)
            unlogged -= set(introduces)
            yield Candidate(plan, recipe, results, introduces)


def over_seeds(name: str, first: Member, count: int) -> Recipe:
    return Recipe.of(name, *(replace(first, seed=(first.seed + n) % 2**32) for n in range(count)))


def _blends(ensembles: Sequence[Recipe], plan: Plan) -> Iterator[Recipe]:
    """The shares are fixed: shares fitted to the folds would flatter the blend's CV score."""
    members = [member for ensemble in ensembles for member in ensemble.shares]
    if len(ensembles) > 1:
        yield Recipe.of("network_blend", *members)
    if members and (ridge_share := plan.study.ensembles.ridge_share):
        shares = dict.fromkeys(members, (1 - ridge_share) / len(members))
        yield Recipe("blend", shares | {plan.linear_models["ridge"]: ridge_share})
