"""The saves of each released format still mean what they meant when they were written."""

import json
import math

import numpy as np
import pytest

import gravitate as gv
from gravitate.files.saves import container
from tests.files.kept import make

each_version = pytest.mark.parametrize("version", range(1, container.VERSION + 1))


def differences(found, kept, tolerance, where=""):
    """Where what is found departs from what was kept. New properties are no difference."""
    if isinstance(kept, dict) and isinstance(found, dict):
        for key in kept:
            yield from differences(found.get(key), kept[key], tolerance, f"{where}.{key}")
    elif isinstance(kept, list) and isinstance(found, list) and len(kept) == len(found):
        for index, pair in enumerate(zip(found, kept, strict=True)):
            yield from differences(*pair, tolerance, f"{where}[{index}]")
    elif found != (pytest.approx(kept, tolerance, tolerance) if type(kept) is float else kept):
        yield f"{where} is {found}, and was {kept}"


def misreadings(thing, kept):
    found = make.story(thing)
    # A later release may round differently on the way, but must read the same numbers.
    for part, tolerance in {"now": 1e-10, "events": 1e-5, "later": 1e-5}.items():
        yield from differences(found[part], kept[part], tolerance, part)


@each_version
@pytest.mark.parametrize("name", [recipe.__name__ for recipe in make.RECIPES])
def test_a_kept_save_has_each_property_and_the_future_that_it_had(name, version):
    path = make.FOLDER / f"{name}-{version}.grav"
    kept = json.loads(path.with_suffix(".json").read_text())
    assert list(misreadings(gv.load(path), kept)) == []


@pytest.mark.parametrize("name", [recipe.__name__ for recipe in make.RECIPES])
def test_a_newest_kept_save_is_written_back_to_the_last_bit(name):
    data = (make.FOLDER / f"{name}-{container.VERSION}.grav").read_bytes()
    assert gv.dumps(gv.loads(data)) == data


def columns(part, path=""):
    """Each array, column and list of texts in a state, and whether it holds more than zeros."""
    if isinstance(part, dict):
        for name, inner in part.items():
            yield from columns(inner, path if name.isdigit() else f"{path}/{name}")
    elif isinstance(part, np.ndarray) and part.dtype.names:
        yield from columns({name: part[name] for name in part.dtype.names}, path)
    else:
        yield path, any(part) if isinstance(part, tuple) else part.any()


def test_the_newest_kept_saves_put_every_column_to_use():
    found = []
    for path in make.FOLDER.glob(f"*-{container.VERSION}.grav"):
        kind, state = container.unpack(path.read_bytes())
        # A column counts once, whether its table is in a world, a system or a galaxy.
        for name, used in columns(state, kind):
            found.append((tuple(name.replace("/values", "").split("/")[-2:]), used))
    idle = {name for name, _ in found} - {name for name, used in found if used}
    assert [name for name in idle if name[-1] != "spare"] == []


@each_version
def test_the_kept_system_of_each_version_opens(version):
    system = gv.load(make.FOLDER / f"system-{version}.grav")
    assert (system.time, system.G, system["Star"].radius) == (1, 1, 0.1)
    assert system["Meteor"].merged_into is system["Star"]
    system.advance_to(3)
    assert system["Probe"].orbit().apoapsis == pytest.approx(4 * 1.21 / 0.79)  # Vis-viva.
    assert system["Planet"].position == pytest.approx([math.cos(3), math.sin(3), 0], abs=1e-12)
    assert system["Star"].angle == pytest.approx(270)


@each_version
def test_the_kept_world_of_each_version_opens(version):
    world = gv.load(make.FOLDER / f"world-{version}.grav")
    assert (world.time, world["Rock"].radius) == (1, 5)
    world.advance_to(3)
    assert world["Thrown"].position == pytest.approx([3, 0, 20 * 3 - 5 * 3**2])


@each_version
def test_the_kept_galaxy_of_each_version_opens(version):
    galaxy = gv.load(make.FOLDER / f"galaxy-{version}.grav")
    assert (len(galaxy), galaxy.time, galaxy.place_of("Home").x) == (4, 0.5, 9)
    galaxy.advance_to(2)
    position = galaxy["Home"]["Planet"].position
    assert position == pytest.approx([math.cos(3), math.sin(3), 0], abs=1e-12)
