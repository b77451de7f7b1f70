"""The private folder of an installed Backstory, and the only ways to import from it.

Projects have their own `core` and `scripts`, so ours are never on an environment's path. The
launcher puts them there for its own process. Any other program gets `core` under the name
`_backstory.core`, and under its old name only where nothing else answers to that.

Every Python of the environment runs this as it starts, through `backstory.pth`, so it imports
nothing that is not loaded already.
"""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any

_HERE = os.path.dirname(__file__)
_EDITABLE = not os.path.isdir(os.path.join(_HERE, "core"))
#: Where `core` and the front ends are: here, or in the checkout that this folder is part of.
_ROOT = os.path.dirname(os.path.dirname(_HERE)) if _EDITABLE else _HERE
_PREFIX = f"{__name__}."

__path__ = []  # so that only `_Finder` finds what is in here


class _Finder:
    """Last on `sys.meta_path`, so that whatever a project has of its own comes first."""

    def find_spec(
        self, name: str, path: "Sequence[str] | None" = None, target: object = None
    ) -> "ModuleSpec | None":
        top = name.removeprefix(_PREFIX).partition(".")[0]
        if top != "core" and not (name == "backstory" and _EDITABLE):
            return None
        from importlib.machinery import ModuleSpec, PathFinder

        folders = name.removeprefix(_PREFIX).split(".")[:-1]
        found = PathFinder.find_spec(name, [os.path.join(_ROOT, *folders)])
        if found is None or top == "backstory":
            return found
        if name.startswith(_PREFIX):
            return _private(found)
        if name == "core" or isinstance(sys.modules["core"].__loader__, _OldName):
            return ModuleSpec(name, _OldName(), is_package=True)  # type: ignore[arg-type]
        return None


def _private(spec: "ModuleSpec") -> "ModuleSpec":
    """Load a module of `core` so that its own imports of `core` stay under the private name."""
    import builtins
    from importlib.machinery import SourceFileLoader

    class Loader(SourceFileLoader):
        def exec_module(self, module: "ModuleType") -> None:
            module.__dict__["__builtins__"] = {**vars(builtins), "__import__": _import}
            super().exec_module(module)

    spec.loader = Loader(spec.name, spec.origin or "")
    if spec.submodule_search_locations is not None:
        spec.submodule_search_locations = []
    return spec


def _import(name: str, *arguments: "Any") -> "ModuleType":
    return __import__(_PREFIX + name if name.partition(".")[0] == "core" else name, *arguments)


class _OldName:
    """Makes `core.memory`, and the like, stand for the private module of that name."""

    def create_module(self, spec: "ModuleSpec") -> None:
        return None

    def exec_module(self, module: "ModuleType") -> None:
        from importlib import import_module

        real = import_module(_PREFIX + module.__name__)
        module.__dict__["__getattr__"] = lambda name: getattr(real, name)


sys.meta_path.append(_Finder())
