"""One architecture under several optimizers, at their default rates and at tuned ones."""

from dataclasses import replace

from optuna.distributions import CategoricalDistribution, FloatDistribution

from aridcast.models.recipe import TUNED, Recipe
from aridcast.training.contest import over_seeds
from aridcast.training.plan import Plan
from aridcast.tuning.search import Search

# Keras's default rate, then the range to search.
RATES = {
    "adam": (0.001, 1e-4, 0.1),
    "rmsprop": (0.001, 1e-4, 0.1),
    "sgd": (0.01, 1e-3, 1.0),
    "adadelta": (0.001, 1e-3, 10.0),
    "adagrad": (0.001, 1e-3, 1.0),
    "adamax": (0.001, 1e-4, 0.1),
    "nadam": (0.001, 1e-4, 0.1),
}


def rate_search(plan: Plan, optimizer: str) -> Search:
    """Its first trial has the default rate, so that tuning cannot end on a worse one."""
    default, *bounds = RATES[optimizer]
    space = {
        "architecture": CategoricalDistribution(plan.study.architectures[:1]),
        "optimizer": CategoricalDistribution([optimizer]),
        "learning_rate": FloatDistribution(bounds[0], bounds[1], log=True),
    }
    search = Search(plan, [], space)
    search.try_next({"learning_rate": default})
    return search


def recipe_for(plan: Plan, optimizer: str, seeds: int, tuned_rate: float | None = None) -> Recipe:
    name, member = next(iter(plan.networks.items()))
    member = replace(member, optimizer=optimizer, learning_rate=tuned_rate or RATES[optimizer][0])
    return over_seeds(f"{TUNED * bool(tuned_rate)}{name}+{optimizer}", member, seeds)
