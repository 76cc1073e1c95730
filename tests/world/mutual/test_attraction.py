import tracemalloc

import numpy as np
import pytest

import gravitate as gv
from gravitate.world.mutual.attraction import DEFAULT_ACCURACY, Attraction

DIRECT, TREE = 701, 6000


def pulls(positions, masses, G=1.0, softening=0.0, accuracy=DEFAULT_ACCURACY, attraction=None):
    out = np.full((len(masses), 3), np.nan)
    (attraction or Attraction()).accelerate(positions, masses, G, softening, accuracy, out)
    return out


def newton(positions, masses, rows, softening=0.0):
    expected = []
    for row in rows:
        offsets = positions - positions[row]
        squares = (offsets**2).sum(axis=1) + softening**2
        expected.append(masses * np.where(squares > 0, squares, np.inf) ** -1.5 @ offsets)
    return np.array(expected)


def rms_error(positions, masses, softening=0.0, **keywords):
    rows = np.arange(0, len(masses), 1 + len(masses) // 200)
    found = pulls(positions, masses, softening=softening, **keywords)
    assert np.isfinite(found).all()
    expected = newton(positions, masses, rows, softening)
    return np.sqrt(np.mean(((found[rows] - expected) ** 2).sum(1) / (expected**2).sum(1)))


def swarm(kind, count):
    rng = np.random.default_rng(5)
    ways = rng.normal(size=(count, 3))
    radii = (rng.random(count) ** (-2 / 3) - 1) ** -0.5
    plummer = ways * (radii / np.linalg.norm(ways, axis=1))[:, None]
    masses, homes = rng.uniform(0.5, 1.5, count), np.arange(count) % 12
    positions = {
        "cube": rng.random((count, 3)),
        "lattice": np.column_stack(np.unravel_index(np.arange(count), (count, 18, 18))) * 1.0,
        "disc": ways * (1, 1, 0),
        "tilted disc": ways[:, :2] @ [(0.6, 0, 0.8), (0, 1, 0)],
        "line": ways[:, :1] * (1, 2, 3),
        "clumps": plummer * 10.0 ** -homes[:, None] + plummer[homes],
        "coincident": plummer[homes],
        "nested": plummer * np.geomspace(1e-25, 1e25, count)[:, None],
        "outlier": np.vstack([(1e40, 0, 0), plummer[1:]]),
        "far from the origin": plummer + 1e9,
    }.get(kind, plummer)
    if kind == "mostly massless":
        masses[rng.random(count) > 0.02] = 0
    if kind == "planets in dust":
        masses[10:] *= 1e-9
    if kind == "unequal":
        masses = rng.lognormal(0, 4, count)
    return positions, masses


KINDS = [
    *(
        "plummer",
        "cube",
        "lattice",
        "disc",
        "tilted disc",
        "line",
        "clumps",
        "coincident",
        "nested",
    ),
    *("outlier", "far from the origin", "mostly massless", "planets in dust", "unequal"),
]


def test_two_balls_follow_newtons_law_and_plummers_softening():
    pair = np.array([(1.0, 0, 0), (1, 3, 0)]), np.array([2.0, 5])
    assert pulls(*pair, G=9.0) == pytest.approx(np.array([(0, 5, 0), (0, -2, 0)]))
    assert pulls(*pair, G=125.0, softening=4.0)[:, 1] == pytest.approx((15, -6))


@pytest.mark.parametrize("count", [2, 3, 4, 5, 9, 350, 2048])
def test_few_balls_are_summed_exactly_and_keep_their_momentum(count):
    positions, masses = swarm("plummer", max(count, 12))
    positions, masses = positions[:count], masses[:count]
    assert rms_error(positions, masses) < 1e-14
    forces = pulls(positions, masses) * masses[:, None]
    assert abs(forces.sum(0)).max() < 1e-14 * abs(forces).sum()


@pytest.mark.parametrize("kind", KINDS)
def test_any_swarm_is_summed_as_accurately_as_promised(kind):
    assert rms_error(*swarm(kind, DIRECT)) < 1e-12
    assert rms_error(*swarm(kind, TREE)) < 2 * DEFAULT_ACCURACY


@pytest.mark.parametrize("softening", [0.0, 0.3])
@pytest.mark.parametrize("accuracy", [1e-2, 1e-3, 1e-4, 1e-6, 0.0])
def test_the_trees_error_follows_the_accuracy_asked(accuracy, softening):
    error = rms_error(*swarm("plummer", 10_001), softening, accuracy=accuracy)
    assert error < 2 * accuracy + 1e-13


@pytest.mark.parametrize("count", [0, 1, DIRECT, 200_000])
def test_balls_at_one_place_feel_nothing(count):
    assert not pulls(np.full((count, 3), 0.1), np.full(count, 1e60), G=1e60).any()


@pytest.mark.parametrize("count", [DIRECT, TREE])
def test_massless_balls_pull_nothing_and_a_flat_swarm_stays_flat(count):
    positions, masses = swarm("disc", count)
    assert not pulls(positions, 0 * masses).any()
    assert not pulls(positions, masses)[:, 2].any()


@pytest.mark.parametrize("count", [DIRECT, TREE])
@pytest.mark.parametrize(("size", "mass"), [(2.0**-140, 2.0**190), (2.0**180, 2.0**-190)])
def test_the_units_change_nothing(count, size, mass):
    positions, masses = swarm("plummer", count)
    scaled = pulls(positions * size, masses * mass) / (mass / size**2)
    assert scaled == pytest.approx(pulls(positions, masses), rel=1e-12)


@pytest.mark.parametrize("count", [2000, 20_000])
def test_the_bits_depend_on_neither_threads_nor_earlier_calls(count):
    positions, masses = swarm("clumps", count)
    gv.set_threads(1)
    expected = pulls(positions, masses).tobytes()
    attraction = Attraction()
    for threads in (2, 3, 8):
        gv.set_threads(threads)
        pulls(*swarm("nested", count + threads - 3), attraction=attraction)
        assert pulls(positions, masses, attraction=attraction).tobytes() == expected


@pytest.mark.parametrize("count", [2000, 20_000])
def test_a_second_tick_reuses_the_scratch_of_the_first(count):
    positions, masses = swarm("plummer", count)
    attraction = Attraction()
    out = pulls(positions, masses, attraction=attraction)
    tracemalloc.start()
    attraction.accelerate(positions, masses, 1.0, 0.0, DEFAULT_ACCURACY, out)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30_000
