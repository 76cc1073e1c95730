import hashlib

import numpy as np
import pytest

import gravitate as gv

SUN_MASS, JUPITER_MASS = 1.989e30, 1.898e27


def planets_of(system):
    return [body for body in system.bodies if body.primary is system.bodies[0]]


@pytest.mark.parametrize(
    ("seed", "scale", "digest"),
    [
        (0, "real", "3df0fefda60e1d9f"),
        (2**70, "toy", "a657764266379ed0"),
        ("Vega", "real", "22fb25e24fdf9f28"),
    ],
)
def test_a_seed_keeps_the_bits_and_names_that_it_has_always_given(seed, scale, digest):
    system = gv.generate(seed, scale=scale)
    facts = [
        (
            b.name,
            b.gm,
            b.radius,
            *(v.tolist() for v in (b.position, b.velocity, b.spin, b.rotation)),
        )
        for b in system.bodies
    ]
    assert hashlib.sha256(repr(facts).encode()).hexdigest()[:16] == digest


def test_numpy_seeds_are_numbers_and_text_is_not():
    assert gv.generate(np.int32(7)).checksum() == gv.generate(7).checksum()
    assert gv.generate("7").checksum() != gv.generate(7).checksum()


@pytest.mark.parametrize(("scale", "fewest", "most"), [("real", 3, 8), ("toy", 2, 5)])
def test_systems_vary_and_each_moon_orbits_the_planet_that_it_is_named_for(scale, fewest, most):
    counts, stars = set(), set()
    for seed in range(100):
        system = gv.generate(seed, scale=scale)
        star, planets = system.bodies[0], planets_of(system)
        moons = [body for body in system.bodies[1:] if body not in planets]
        assert moons
        for moon in moons:
            assert moon.name.split()[0] == moon.primary.name
            assert moon.primary.radius * 2 < moon.orbit().periapsis
            assert moon.orbit().e < 0.15
        for inner, outer in zip(planets, planets[1:], strict=False):
            assert inner.orbit().apoapsis < outer.orbit().periapsis
        assert np.abs(system.barycenter()).max() < 1e-9 * star.radius
        counts.add(len(planets))
        stars.add(star.name)
    assert counts == set(range(fewest, most + 1))
    assert len(stars) > 90


def test_real_systems_are_like_ours_and_toy_ones_can_be_walked_on():
    for seed in range(50):
        real = gv.generate(seed)
        assert 0.3 < real.bodies[0].mass / SUN_MASS < 2.5
        assert all(planet.mass < 1.2 * JUPITER_MASS for planet in planets_of(real))
        assert 20 < real.bodies[1].orbit().period / gv.DAY < 400
        for planet in planets_of(gv.generate(seed, scale="toy")):
            assert 15 <= planet.radius <= 45
            assert 5 <= planet.g <= 13


def test_the_options_fix_the_planets_the_moons_and_the_plane():
    assert len(gv.generate(1, planets=12, moons=False).bodies) == 13
    assert len(planets_of(gv.generate(1, planets=1))) == 1
    flat = gv.generate(1, scale="toy", dimensions=2)
    flat.advance(100)
    assert flat.positions().shape[1] == 2
    assert flat.angular_momentum()[:2].tolist() == [0, 0]
    assert all(body.spin.x == body.spin.y == body.rotation.x == 0 for body in flat.bodies)


def test_a_generated_system_is_an_ordinary_one():
    system = gv.generate(3)
    system.add_body("Rock", mass=1e15, orbit=gv.Orbit(system.bodies[1], altitude=1e8))
    system.advance(gv.DAY)
    assert gv.loads(gv.dumps(system)).checksum() == system.checksum()


@pytest.mark.parametrize("scale", ["real", "toy"])
def test_systems_last_a_thousand_orbits_of_their_innermost_planet(scale):
    for seed in range(1000, 1003):
        system = gv.generate(seed, scale=scale)
        (outcome,) = gv.survey(system, 1000 * system.bodies[1].orbit().period)
        assert outcome.stable


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"seed": 1.5}, TypeError),
        ({"seed": None}, TypeError),
        ({"scale": "tiny"}, ValueError),
        ({"planets": 13}, ValueError),
        ({"moons": 2}, TypeError),
        ({"dimensions": 1}, ValueError),
    ],
)
def test_bad_options_are_named(options, error):
    with pytest.raises(error, match=next(iter(options))):
        gv.generate(**{"seed": 0, **options})


def test_a_generated_galaxy_is_a_disc_of_its_seeds_with_a_name_for_each():
    galaxy = gv.generate_galaxy(400, first_seed=5, scale="toy")
    assert galaxy[2].checksum() == gv.generate(7, scale="toy").checksum()
    assert all(galaxy.name_of(system).startswith(system.bodies[0].name) for system in galaxy)
    width, depth, height = galaxy.places.std(axis=0)
    assert min(width, depth) > 10 * height > 0
