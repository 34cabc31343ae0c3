"""Experiments on algorithms: how a function grows, and sweeps of simulations and games.

This package starts the `ludometer` command and reads its output. All the statistics are in that.
"""

from ._errors import (
    CodeError,
    Error,
    Inconclusive,
    InputError,
    LudometerWarning,
    NotMeasured,
    Refuted,
)
from ._figure import Figure
from ._fit import Fit, Prediction, fit
from ._growth import assert_growth, growth
from ._growth_results import Case, Growth, GrowthList, Hotspot, Resource
from ._run import load, run, simulate
from ._run_results import Run

__all__ = [
    "Case",
    "CodeError",
    "Error",
    "Figure",
    "Fit",
    "Growth",
    "GrowthList",
    "Hotspot",
    "Inconclusive",
    "InputError",
    "LudometerWarning",
    "NotMeasured",
    "Prediction",
    "Refuted",
    "Resource",
    "Run",
    "assert_growth",
    "fit",
    "growth",
    "load",
    "run",
    "simulate",
]
