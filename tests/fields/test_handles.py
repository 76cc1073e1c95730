import copy
import math
import pickle

import numpy as np
import pytest

import gravitate as gv

POINTS = np.random.default_rng(0).uniform(-6, 6, (50, 3))


def test_a_field_is_found_by_name_until_it_is_removed():
    home, moon = gv.Planet(5, name="Home"), gv.Planet(1, name="Moon", position=(9, 0, 0))
    gravity = gv.Gravity([home, moon])
    assert gravity["Home"] is home
    assert (len(gravity), "Home" in gravity, home in gravity) == (2, True, True)
    with pytest.raises(KeyError, match='Did you mean "Moon"'):
        gravity["Mon"]
    home.at((9, 0, 0))
    gravity.remove("Home")
    assert (home.alive, gravity.fields, moon.position.x) == (False, (moon,), 9)
    for use in (lambda: home.at((9, 0, 0)), lambda: home.g, lambda: gravity.add(home)):
        with pytest.raises(ValueError, match='Planet "Home" has been removed'):
            use()


def test_a_field_has_one_owner_and_a_refusal_takes_none():
    taken, free = gv.Planet(5), gv.Planet(1, name="a")
    gv.Gravity([taken])
    for fields, message in [
        ([free, taken], "already has an owner"),
        ([free, free], "already has an owner"),
        ([free, gv.Uniform(name="a")], "given to two fields"),
        ([free, gv.Sphere(1)], "must be a Field"),
    ]:
        with pytest.raises((ValueError, TypeError), match=message):
            gv.Gravity(fields)
    assert len(gv.Gravity([free, taken.copy()])) == 2


def test_a_games_own_subclass_stays_the_handle():
    class Lava(gv.Planet):
        pass

    lava = Lava(5, name="lava")
    assert gv.Gravity([lava])["lava"] is lava


def test_a_change_counts_from_the_next_call():
    planet = gv.Planet(10, g=8)
    gravity = gv.Gravity([planet])
    for source in planet, gravity:
        planet.g, planet.radius, planet.position = 8, 10, (0, 0)
        assert source.at((20, 0)).tolist() == [-2, 0]
        planet.g = 4
        assert source.at((20, 0)).tolist() == [-1, 0]
        planet.radius = 20
        assert source.at((20, 0)).tolist() == [-4, 0]
        planet.position += (60, 0, 0)
        assert source.at((20, 0)).tolist() == [1, 0]


def test_a_pose_is_a_function_of_time_and_setting_it_starts_from_now():
    bar = gv.Field(gv.Box((8, 2, 2)), velocity=(1, 0, 0), spin=45)
    gravity = gv.Gravity([bar])
    gravity.time = 2
    assert bar.position.tolist() == [2, 0, 0]
    assert bar.distance((2, 5, 0)) == pytest.approx(1)
    assert bar.bounds == pytest.approx(np.array([(1, -4, -1), (3, 4, 1)]))
    bar.velocity = (0, 0, 3)
    gravity.time = 4
    assert bar.position.tolist() == [2, 0, 6]
    assert bar.rotation == pytest.approx([0, 0, 1, 0])


def test_setting_a_value_to_what_it_is_changes_nothing(shape):
    fields = [
        gv.Field(
            shape, zone=shape, velocity=(0.1, 0.2, 0.3), spin=(1, 2, 3), rotation=(1, 2, 3, 4)
        ),
        gv.Uniform(direction=(1, 2, 3)),
        gv.Habitat(7.1, 3.3),
    ]
    gravity = gv.Gravity(fields)
    gravity.time = 0.7
    before, heard = gravity.checksum(), []
    gravity._owner.listener = lambda *change: heard.append(change)
    names = [name for name in gv.Field.__init__.__kwdefaults__ if name != "name"]
    for field, own in zip(
        fields, (["shape"], ["direction"], ["radius", "length", "rpm"]), strict=True
    ):
        for name in ["g", *names, *own]:
            setattr(field, name, getattr(field, name))
    assert (gravity.checksum(), heard) == (before, [])


def test_an_owner_hears_of_a_change_while_the_old_pose_stands():
    gravity, heard = gv.Gravity([gv.Uniform()]), []
    gravity._owner.listener = lambda *change: heard.append((*change, gravity.fields[-1].position.x))
    planet = gravity.add(gv.Planet(1))
    planet.position, planet.g = (5, 0, 0), 3
    gravity.remove(planet)
    assert heard == [("add", 1, 0), ("move", 1, 0), ("edit", 1, 5), ("remove", 1, 5)]


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("g", math.nan, "g must be finite"),
        ("falloff", "liner", 'Did you mean "linear"'),
        ("falloff", "linear", "Pass scale="),
        ("inside", True, "needs a closed shape"),
        ("reach", -1, "reach must be more than zero"),
        ("zone", (1, 2, 3), "zone must be a shape"),
        ("position", (1, 2, 3, 4), "2 or 3 numbers"),
        ("enabled", "no", "True or False"),
        ("raech", 3, "no attribute"),
    ],
)
def test_a_refused_edit_changes_nothing(name, value, message):
    gravity = gv.Gravity([gv.Field(gv.Disk(3), name="disk")])
    before = gravity.checksum()
    with pytest.raises((ValueError, TypeError, AttributeError), match=message):
        setattr(gravity["disk"], name, value)
    assert gravity.checksum() == before


def test_in_2d_poses_have_two_numbers_and_a_pull_along_z_is_refused():
    gravity = gv.Gravity([gv.Planet(5, position=(1, 2))], dimensions=2)
    assert gravity.fields[0].position.tolist() == [1, 2]
    with pytest.raises(ValueError, match=r"Pass direction=\(0, -1\)"):
        gravity.add(gv.Uniform())


def busy(shape):
    fields = [
        gv.Field(shape, name="a", spin=(1, 2, 3), reach=4, fade=1, priority=1),
        gv.Planet(2, name="b", zone=shape, zone_position=(1, 0, 0), zone_rotation=20),
        gv.Field(gv.Wire([(0, 0), (1, 1)], 0.1), falloff="inverse_square", mode="add"),
        gv.Habitat(5),
        gv.Hollow(9, wall=2, enabled=False),
        gv.Uniform(direction=(1, 2, 3)),
    ]
    gravity = gv.Gravity(fields, units_per_meter=3, combine="nearest")
    gravity.time = 1.5
    return gravity


@pytest.mark.parametrize(
    "twin_of", [gv.Gravity.copy, copy.deepcopy, lambda g: pickle.loads(pickle.dumps(g))]
)
def test_a_twin_has_the_same_bits_and_its_own_fields(shape, twin_of):
    gravity = busy(shape)
    twin, before = twin_of(gravity), gravity.checksum()
    assert (twin.checksum(), repr(twin.fields)) == (before, repr(gravity.fields))
    assert (twin.at(POINTS, POINTS) == gravity.at(POINTS, POINTS)).all()
    twin["a"].position = (1, 1, 1)
    twin["b"].g = 1
    assert twin.checksum() != before == gravity.checksum()


def test_a_field_pickles_alone_as_it_is_now(shape):
    field = busy(shape)["a"]
    twin = pickle.loads(pickle.dumps(field))
    assert repr(twin) == repr(field)
    assert twin.distance(POINTS) == pytest.approx(field.distance(POINTS))


def test_restore_keeps_the_games_fields_working():
    gravity = busy(gv.Mesh(*gv.Torus(2, 1).triangles(8)))
    a, b, snapshot = gravity["a"], gravity["b"], gravity.copy()
    assert snapshot["a"].shape is a.shape
    before = b.at(POINTS)
    gravity.remove(a)
    b.g = 1
    later = gravity.add(gv.Planet(1))
    gravity.restore(snapshot)
    assert (a.alive, later.alive, gravity["a"]) == (True, False, a)
    assert (b.at(POINTS) == before).all()
    assert gravity.checksum() == snapshot.checksum()
    gravity.add(gv.Planet(2))
    assert not later.alive


@pytest.mark.parametrize(
    "damage",
    [
        lambda state: state["settings"]["g"].fill(math.nan),
        lambda state: state["settings"]["serial"].fill(0),
        lambda state: state["settings"]["preset"].fill(1),
        lambda state: state["settings"]["shape"]["kind"].fill(-3),
        lambda state: state["settings"]["shape"]["mesh"].fill(9),
        lambda state: state["motions"]["rotation"].fill(0),
        lambda state: state["meshes"]["faces"].fill(10**9),
        lambda state: state["meshes"]["sizes"].fill(1),
    ],
)
def test_a_damaged_state_is_refused(damage):
    state = copy.deepcopy(busy(gv.Mesh(*gv.Torus(2, 1).triangles(8)))._state())
    damage(state)
    with pytest.raises(ValueError, match="."):
        gv.Gravity._from_state(state)


def test_a_repr_shows_what_is_not_usual():
    planet = gv.Planet(50, g=9.8, position=(1, 2, 3), reach=4, name="Home")
    assert (
        repr(planet)
        == "Planet(radius=50.0, g=9.8, reach=4.0, position=(1.0, 2.0, 3.0), name='Home')"
    )
