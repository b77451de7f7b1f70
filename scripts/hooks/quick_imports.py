"""A short cut to our own modules' bytecode, for a cold hook, which loads about a hundred.

Python's search for each takes longer than running most of them. This goes straight to the cached
file, checks it against its source as Python would, and leaves anything else to Python.
"""

import marshal
import os
import sys
from _frozen_importlib import ModuleSpec
from _frozen_importlib_external import MAGIC_NUMBER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from types import ModuleType

_OURS = ("core.", "scripts.")


class QuickImports:
    """Both the finder and the loader."""

    def find_spec(
        self, name: str, path: "Sequence[str] | None" = None, target: object = None
    ) -> ModuleSpec | None:
        if not (path and name.startswith(_OURS)):
            return None
        leaf = name.rpartition(".")[2]
        for folder, stem in ((path[0], leaf), (f"{path[0]}{os.sep}{leaf}", "__init__")):
            source = f"{folder}{os.sep}{stem}.py"
            try:
                status = os.stat(source)
                cached = f"{folder}/__pycache__/{stem}.{sys.implementation.cache_tag}.pyc"
                with open(cached, "rb", buffering=0) as file:
                    data = file.read()
            except OSError:
                continue
            stamp = (status.st_size << 64 | int(status.st_mtime) << 32).to_bytes(12, "little")
            if not data.startswith(MAGIC_NUMBER + stamp):
                return None
            spec = ModuleSpec(name, self, origin=source, loader_state=data)  # type: ignore[arg-type]
            spec.submodule_search_locations = [folder] if stem == "__init__" else None
            return spec
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: "ModuleType") -> None:
        spec = module.__spec__
        assert spec
        module.__file__, data, spec.loader_state = spec.origin, spec.loader_state, None
        exec(marshal.loads(data[16:]), module.__dict__)
