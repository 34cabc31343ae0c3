"""Seeds the global generators of `random` and numpy, however late the user's code imports numpy."""

from __future__ import annotations

import random
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

NUMPY_RANDOM = "numpy.random"


class Seeder:
    """Seeds the global generators. As an import hook, it also seeds numpy's when that is made."""

    def __init__(self) -> None:
        self.current = 0
        # Calling the seed method of its base class does what `random.seed` does with an int, without its checks.
        self.generator: Any = random.seed.__self__  # type: ignore[attr-defined]
        twister_type: Any = random.Random.__base__
        self.seed_twister = twister_type.seed
        loaded = sys.modules.get(NUMPY_RANDOM)
        self.seed_numpy: Callable[[int], None] | None = getattr(loaded, "seed", None)
        sys.meta_path.insert(0, self)
        self.seed(0)

    def seed(self, seed: int) -> None:
        self.current = seed
        self.seed_twister(self.generator, seed)
        self.generator.gauss_next = None
        if self.seed_numpy is not None:
            self.seed_numpy(seed)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        """Finds `numpy.random`, with a loader that seeds it. Other modules are left to Python."""
        if name != NUMPY_RANDOM:
            return None
        spec = PathFinder.find_spec(name, path, target)
        if spec is not None and isinstance(spec.loader, SourceFileLoader):
            spec.loader = SeedingLoader(name, spec.loader.path, self)
        return spec


class SeedingLoader(SourceFileLoader):
    """Loads `numpy.random`, and gives it the current seed."""

    def __init__(self, name: str, path: str, seeder: Seeder) -> None:
        super().__init__(name, path)
        self.seeder = seeder

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        self.seeder.seed_numpy = module.seed
        module.seed(self.seeder.current)
