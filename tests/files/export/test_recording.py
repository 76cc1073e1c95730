import numpy as np
import pytest

import gravitate as gv
from gravitate.files.export.model import Glb
from gravitate.files.export.recording import record
from gravitate.files.export.samples import Csv, Npz
from gravitate.files.export.stage import Stage
from gravitate.view.pictures import Png


@pytest.mark.parametrize("kind", [Csv, Glb, Png])
@pytest.mark.parametrize(("scene", "seconds"), [("solar", 3e6), ("planet", 7.123)])
def test_recording_does_not_change_a_bit(export, kind, scene, seconds):
    recorded, alone = gv.load(scene), gv.load(scene)
    export(kind, recorded, seconds)
    alone.advance_to(seconds)
    assert recorded.checksum() == alone.checksum()


def test_every_event_is_reported_once_and_in_order():
    stage = Stage(gv.load("planet"))
    times = [event.time for events in record(stage, 20.0) for event in events]
    assert times == [event.time for event in gv.load("planet").advance_to(20.0)]
    assert len(times) > 10


def test_a_run_far_shorter_than_the_clock_still_ends():
    system = gv.System()
    system.advance_to(1e15)
    assert len(list(record(Stage(system), 1e15 + 1))) < 20
    assert system.time == 1e15 + 1


def test_no_system_of_a_galaxy_stalls_in_a_run():
    def make():
        systems = [gv.System(G=1), gv.System(G=1)]
        for system, size in zip(systems, (1e-2, 1e3), strict=True):
            star = system.add_body(mass=1)
            system.add_body(mass=0, orbit=gv.Orbit(star, a=size))
        return gv.Galaxy(systems, max_steps=100)

    assert [event.kind for event in make().advance_to(50)] == ["stall"]
    galaxy = make()
    assert not any(record(Stage(galaxy), 50.0))
    assert (galaxy[0].time, galaxy.max_steps) == (50, 100)


@pytest.mark.parametrize("kind", [Npz, Glb, Png])
def test_a_galaxy_is_recorded_system_by_system(export, kind):
    systems = gv.Galaxy([gv.load("figure-eight") for _ in range(3)])
    path = export(kind, systems, 2)
    assert path.stat().st_size > 1000
    if kind is Npz:
        saved = np.load(path)
        assert saved["names"].tolist()[2:5] == ["0/C", "1/A", "1/B"]
        assert (saved["positions"][-1, 6:] == systems[2].positions()).all()


def test_what_is_in_a_riding_world_is_recorded_in_the_frame_of_its_system():
    system = gv.System()
    home = system.add_body("Home", radius=30, g=9.8, position=(500, 0, 0), velocity=(0, 7, 0))
    system.world(at=home).add_walker((0, 0, 30))
    system.world(at=home).add_ball((0, 0, 31))
    system.world(at=home).add_ball((0, 0, -40))
    stage = Stage(system)
    event = stage.advance_to(1.004)[0]
    assert stage.names == ["Home", "walker #0", "ball #0", "ball #1"]
    assert (stage.name_of(event.subject), stage.name_of(event.other)) == ("ball #0", "Home")
    assert event.position == pytest.approx((500, 7 * event.time, 30.5), abs=0.01)
    frame = stage.read()
    assert frame.positions[1] == pytest.approx((500, 7 * 1.004, 30))
    assert frame.velocities[1] == pytest.approx((0, 7, 0))


def test_a_galaxy_with_a_riding_world_ends_with_the_bits_of_one_call_and_names_the_ground():
    galaxy = gv.Galaxy([gv.System()])
    galaxy.advance(3)
    system = galaxy.add(gv.System())
    home = system.add_body(radius=30, g=9.8, position=(500, 0, 0), velocity=(0, 7, 0))
    system.world(at=home).add_ball((0, 0, 31))
    twin, stage = galaxy.copy(), Stage(galaxy)
    events = stage.advance_to(5)
    assert [event.time for event in events] == [event.time for event in twin.advance_to(5)]
    assert galaxy.checksum() == twin.checksum()
    assert stage.name_of(events[0].other) == "1/body #0"
    assert events[0].position == pytest.approx((500, 7 * (events[0].time - 3), 30.5), abs=0.01)
