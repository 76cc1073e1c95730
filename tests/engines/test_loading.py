import subprocess
import sys

import pytest

from gravitate.engines import loading, panda, pymunk, upbge, ursina


def test_importing_the_adapters_loads_no_engine():
    code = (
        f"import sys; sys.path[:0] = {sys.path!r}; import gravitate.engines; "
        "print(*{'pymunk', 'panda3d', 'ursina', 'bge'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


@pytest.mark.parametrize(
    ("module", "call", "mend"),
    [
        ("pymunk", lambda: pymunk.step(None, None, 0), 'pip install "pymunk'),
        ("panda3d.core", lambda: panda.place(None, None), 'pip install "panda3d'),
        ("ursina", lambda: ursina.swap((0, 0, 0)), 'pip install "ursina'),
        ("bge", lambda: upbge.apply(None, None), "upbge.org"),
        ("bge", lambda: upbge.GravityComponent, "upbge.org"),
    ],
)
def test_a_missing_engine_says_how_to_get_it(monkeypatch, module, call, mend):
    loading.engine.cache_clear()
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ModuleNotFoundError, match=mend):
        call()
