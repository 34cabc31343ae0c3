"""Seeds the global generators of `random`, of numpy and of the user's own modules."""

from __future__ import annotations

import functools
import random
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

from .loader import LIBRARY_FOLDERS

NUMPY_RANDOM = "numpy.random"


def is_of_the_user(module: ModuleType) -> bool:
    file = getattr(module, "__file__", None)
    return isinstance(file, str) and not file.startswith(LIBRARY_FOLDERS)


def seed_random_state(generator: Any, seed: int) -> None:
    generator.seed(divmod(seed, 1 << 32))


def seed_generator(generator: Any, seed: int) -> None:
    bits = generator.bit_generator
    bits.state = type(bits)(seed).state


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
        self.seed_others: list[Callable[[int], object]] = []
        sys.meta_path.insert(0, self)
        self.seed(0)

    def seed(self, seed: int) -> None:
        self.current = seed
        self.seed_twister(self.generator, seed)
        self.generator.gauss_next = None
        if self.seed_numpy is not None:
            self.seed_numpy(seed)
        # Each of the user's generators gets a stream of its own. A trial's seed has under 32 bits.
        for seed_other in self.seed_others:
            seed += 1 << 32
            seed_other(seed)

    def find_generators(self, loaded: ModuleType) -> None:
        """Finds the generators that are globals of the user's modules, such as `rng`.

        Every worker has a copy of these, so without new seeds the workers would repeat each other.
        """
        modules = [loaded, *filter(is_of_the_user, list(sys.modules.values()))]
        values = {id(one): one for module in modules for one in vars(module).values()}
        numpy_random = sys.modules.get(NUMPY_RANDOM)
        for value in values.values():
            kind = type(value)
            if issubclass(kind, random.Random):
                self.seed_others.append(value.seed)
            elif numpy_random and issubclass(kind, numpy_random.RandomState):
                self.seed_others.append(functools.partial(seed_random_state, value))
            elif numpy_random and issubclass(kind, numpy_random.Generator):
                self.seed_others.append(functools.partial(seed_generator, value))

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
