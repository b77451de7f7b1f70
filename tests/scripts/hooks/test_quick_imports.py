import importlib.util
import py_compile

import pytest

from scripts.hooks.quick_imports import QuickImports


@pytest.mark.parametrize("file", ["sample.py", "sample/__init__.py"])
def test_bytecode_is_used_only_while_it_is_of_the_source_as_it_is(tmp_path, file):
    def find():
        return QuickImports().find_spec("core.sample", [str(tmp_path)])

    (source := tmp_path / file).parent.mkdir(exist_ok=True)
    source.write_text("answer = 1\n", "utf-8")
    assert find() is None
    py_compile.compile(source, invalidation_mode=py_compile.PycInvalidationMode.TIMESTAMP)
    module = importlib.util.module_from_spec(spec := find())
    spec.loader.exec_module(module)
    assert (module.answer, module.__file__) == (1, str(source))
    assert hasattr(module, "__path__") == ("/" in file)
    source.write_text("answer = 22\n", "utf-8")
    assert find() is None
