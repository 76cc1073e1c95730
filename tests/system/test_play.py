"""Random play, in which nothing may hang, turn into NaN, or depend on how time was cut up."""

import contextlib
import pickle

import numpy as np
import pytest

import gravitate as gv


def make_a_move(system, rng):
    bodies = [body for body in system.bodies if body.alive]
    body = bodies[rng.integers(len(bodies))] if bodies else None
    ship = system.ships[rng.integers(len(system.ships))] if system.ships else None
    size = system.dimensions
    place, pace = rng.normal(0, 3, size), rng.normal(0, 0.5, size) * rng.integers(2)
    radius, mass = rng.choice([0, 0.3, 1]), rng.choice([0, 0.01, 1])
    tank = {"mass": 2, "fuel": 1, "isp": 0.2} if rng.integers(2) else {}
    later = system.time + rng.choice([0, 0.5, 2])
    moves = [
        lambda: system.add_body(mass=mass, radius=radius, position=place, velocity=pace, spin=40),
        lambda: system.add_body(mass=mass, radius=radius, position=place, velocity=pace),
        lambda: system.add_ship(position=place, velocity=pace, relative_to=body, **tank),
        lambda: body and system.add_ship(on=body, longitude=100 * place[0], **tank),
        lambda: body and rng.random() < 0.4 and system.remove(body),
        lambda: body and setattr(body, "radius", radius),
        lambda: body and setattr(body, "mass", mass),
        lambda: body and setattr(body, "position", place),
        lambda: body and setattr(body, "spin", 30 * place[0]),
        lambda: ship and rng.random() < 0.4 and system.remove(ship),
        lambda: ship and setattr(ship, "thrust", 3 * pace),
        lambda: ship and setattr(ship, "velocity", pace),
        lambda: ship and ship.burn(later, prograde=pace[0], radial=pace[1], duration=radius),
        lambda: ship and ship.burns and ship.burns[0].cancel(),
    ]
    with contextlib.suppress(ValueError):  # Such as a ship inside a body.
        moves[rng.integers(len(moves))]()


@pytest.mark.parametrize("seed", range(12))
def test_random_play_flies_as_predicted_in_frames_and_from_a_save(seed):
    rng = np.random.default_rng(seed)
    system = gv.System(G=1, dimensions=2 + seed % 2)
    for _ in range(40):
        for _ in range(rng.integers(4)):
            make_a_move(system, rng)
        twin, start = pickle.loads(pickle.dumps(system)), system.time
        duration = rng.choice([0, 0.25, 2])
        paths = [ship.predict(duration) for ship in system.ships[-2:]]
        whole = twin.advance_to(start + duration)
        framed = []
        for time in [*np.sort(rng.uniform(start, start + duration, 3)), start + duration]:
            framed += system.advance_to(time)
            for path in paths:
                assert (path.position(time) == path.subject.position).all()
        assert [(e.time, e.kind) for e in framed] == [(e.time, e.kind) for e in whole]
        assert system.checksum() == twin.checksum()
        assert np.isfinite([*system.ship_velocities().flat, *system.positions().flat]).all()
        for path in paths:
            assert np.isfinite(path.points(9)).all()
            assert all(path.start <= event.time <= path.end for event in path.events)
