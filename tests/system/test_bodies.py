import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

import gravitate as gv


def test_mass_follows_from_surface_gravity():
    earth = gv.System().add_body(radius=6.371e6, g=9.82)
    assert earth.mass == pytest.approx(9.82 * 6.371e6**2 / 6.6743e-11, rel=1e-15)
    earth.mass *= 2
    assert earth.g == pytest.approx(19.64)


def test_a_heavy_moon_leaves_its_familys_barycentres_alone():
    system = gv.System(G=1)
    sun = system.add_body(mass=100)
    planet = system.add_body(mass=1, orbit=gv.Orbit(sun, a=100, e=0.1))
    place, pace = planet.position_from(sun), planet.velocity_from(sun)
    moon = system.add_body(mass=1, orbit=gv.Orbit(planet, a=2, inclination=20, mean_anomaly=50))
    assert_allclose(system.positions(sun)[1:].mean(axis=0), place, atol=1e-13)
    assert_allclose(system.velocities(sun)[1:].mean(axis=0), pace, atol=1e-15)
    assert_allclose([system.barycenter(), system.momentum()], 0, atol=1e-14)
    assert (moon.orbit().a, moon.orbit().inclination) == pytest.approx((2, 20))


def test_after_the_first_advance_a_newcomer_moves_nothing(toy):
    toy.advance(1.0)
    before = toy.positions()
    toy.add_body(radius=50, g=9, orbit=gv.Orbit(toy["Sun"], a=9000))
    assert (toy.positions()[:3] == before).all()


def test_each_body_knows_its_primary(toy):
    sun, home, rock = toy.bodies
    assert [body.primary for body in toy.bodies] == [None, sun, home]
    laplace = math.dist(home.position, sun.position) * (home.mass / sun.mass) ** 0.4
    assert (sun.sphere_of_influence, home.sphere_of_influence) == (math.inf, pytest.approx(laplace))
    assert rock.orbit().around is home


def test_an_edit_counts_from_the_time_that_it_is_made():
    system = gv.System(dimensions=2)
    body = system.add_body(mass=1, velocity=(1, 0))
    system.advance(2)
    body.velocity += (0, 3)
    system.advance(1)
    assert body.position.tolist() == [3, 3]
    assert system.positions().shape == system.velocities().shape == (1, 2)
    with pytest.raises(ValueError, match="read-only"):
        body.position[0] = 5


def test_a_body_turns_at_its_spin(toy):
    home = toy["Home"]
    toy.advance(30)
    assert_allclose(home.rotation, (0, 0, math.sqrt(0.5), math.sqrt(0.5)))
    home.spin = -1
    toy.advance(100)
    assert home.angle == pytest.approx(350)
    assert (toy.rotations()[1] == home.rotation).all()


def test_removing_a_body_frees_its_moon_and_its_name(toy):
    home, rock = toy["Home"], toy["Rock"]
    toy.advance(1)
    toy.remove("Sun")
    toy.remove(home)
    expected = rock.position + 10 * rock.velocity
    toy.advance(10)
    assert_allclose(toy.positions(), [expected])
    assert ("Home" in toy, home in toy, rock in toy, home.alive) == (False, False, True, False)
    with pytest.raises(ValueError, match="removed"):
        home.position_from(rock)


def test_the_thousand_and_first_body_is_refused():
    system = gv.System()
    for x in range(1000):
        system.add_body(mass=1, position=(x, 0))
    with pytest.raises(ValueError, match=r"World\(mutual=True\)"):
        system.add_body(mass=1, position=(0, 1))


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda s: s.add_body("X", g=9.8), "no radius"),
        (lambda s: s.add_body("X", radius=1), "has no mass"),
        (lambda s: s.add_body("X", mass=1, gm=1), "both mass= and gm="),
        (lambda s: s.add_body("X", mass=-1), "mass must be zero or more"),
        (lambda s: s.add_body("X", mass=1, radius=-1), "radius must be zero or more"),
        (lambda s: s.add_body("X", gm=1e59), "Check the units"),
        (lambda s: s.add_body("Sun", mass=1), "taken"),
        (lambda s: s.add_body("X", mass=1, position=(np.nan, 0)), "position"),
        (lambda s: s.add_body("X", mass=1, velocity=(1,)), "2 or 3 numbers"),
        (lambda s: s.add_body("X", mass=1, orbit=5), "must be an Orbit"),
        (lambda s: s.add_body("X", mass=1, orbit=gv.Orbit(1e6, a=9)), "body of this system"),
        (lambda s: s.add_body(mass=1, orbit=gv.Orbit(s.copy()["Sun"], a=900)), "another system"),
        (lambda s: s.add_body(mass=1, orbit=gv.Orbit(s["Sun"], a=9), position=(1, 0)), "both"),
        (lambda s: s.advance(-1.0), "dt must be zero or more"),
        (lambda s: s.advance(1e30), "never finish"),
        (lambda s: s.advance(math.nan), "dt must be finite"),
        (lambda s: s.advance(math.inf), "dt must be finite"),
        (lambda s: s.advance(1.0, stop_on="marge"), 'Did you mean "merge"'),
        (lambda s: s.advance(1.0, budget=-1), "budget"),
        (lambda s: s.advance_to(0.5), "in the past"),
        (lambda s: s.positions(origin="Hom"), 'Did you mean "Home"'),
        (lambda s: s["Sun"].orbit(), "nothing to orbit"),
        (lambda s: setattr(s["Sun"], "mass", math.inf), "finite"),
    ],
)
def test_bad_input_is_explained_and_changes_nothing(toy, mistake, message):
    toy.advance(1.0)
    before = toy.checksum()
    with pytest.raises((ValueError, TypeError), match=message):
        mistake(toy)
    assert toy.checksum() == before


def test_a_flat_system_refuses_what_leaves_its_plane():
    system = gv.System(dimensions=2)
    sun = system.add_body(mass=1e12)
    for keywords in [
        {"position": (1, 0, 1)},
        {"orbit": gv.Orbit(sun, a=10, inclination=5)},
        {"position": (1, 0), "spin": (1, 0, 0)},
    ]:
        with pytest.raises(ValueError, match="2D"):
            system.add_body(mass=1, **keywords)
