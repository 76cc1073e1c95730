import gc
import pickle
import signal
import subprocess
import sys
import time
import tracemalloc

import numpy as np
import pytest

import gravitate as gv


def busy(balls=300, walkers=80, **options):
    """A world with a little of everything."""
    rng = np.random.default_rng(5)
    world = gv.World(
        [
            gv.Planet(20, g=10, spin=(0, 2, 5), name="home"),
            gv.Field(
                gv.Box((9, 9, 2)), position=(0, 0, 30), velocity=(1, 0, 0), reach=4, priority=1
            ),
        ],
        **options,
    )
    ways = rng.normal(size=(balls + walkers, 3))
    ways /= np.linalg.norm(ways, axis=1)[:, None]
    starts = ways[:balls] * rng.uniform(20.5, 45, (balls, 1))
    world.add_balls(starts, rng.normal(0, 1, (balls, 3)), rolling_friction=0.3, name="rocks")
    for index, way in enumerate(ways[balls:]):
        world.add_walker(20 * way, name=f"w{index}").move(forward=index % 2)
    return world


def story(events):
    return [(e.time, e.kind, e.subject.name, e.speed, *e.position) for e in events]


def test_frame_rate_threads_looking_ahead_and_copies_change_no_bit():
    outcomes = []
    for frames, threads in ((1, 1), (1, 3), (177, 2), (864, 1)):
        gv.set_threads(threads)
        world, events = busy(), []
        for half in (3, 6):
            for frame in range(frames // 2):
                events += world.advance(6 / frames)
                if frame % 50 == 1:
                    world["rocks"][frame % 300].predict(1)
                    world = world.copy()
            events += world.advance_to(half)
            world["w2"].jump()
        outcomes.append((world.checksum(), story(events)))
    assert world.balls.resting.any()
    assert len(events) > 500
    assert all(outcome == outcomes[0] for outcome in outcomes)


def test_balls_move_the_same_in_a_swarm_as_alone():
    swarm = busy(walkers=0)
    positions, velocities = swarm.balls.positions, swarm.balls.velocities
    swarm.advance(5)
    for row in range(0, 300, 43):
        world = busy(0, 0)
        ball = world.add_ball(positions[row], velocities[row], rolling_friction=0.3)
        world.advance(5)
        assert (ball.position == swarm.balls.positions[row]).all()


@pytest.mark.parametrize("options", [{}, {"mutual": True, "G": 0.1, "softening": 0.5}])
def test_a_pickle_runs_on_with_the_same_bits(options):
    world = busy(**options)
    world["w0"].jump()
    world.advance(0.123)
    twin = pickle.loads(pickle.dumps(world))
    assert twin.checksum() == world.checksum() == world.copy().checksum()
    assert story(twin.advance(2)) == story(world.advance(2))
    assert twin.checksum() == world.checksum()


def test_restore_keeps_handles_and_undoes_every_change():
    world = busy()
    hero, rocks, home = world["w1"], world["rocks"], world["home"]
    world.advance(1)
    snapshot, rock = world.copy(), rocks[7]
    world.advance(1)
    expected, place = world.checksum(), hero.position
    for meddle in (False, True):
        late = world.add_ball(name="late")
        world.remove([hero, rock])
        if meddle:
            home.g = 3
            world.remove(world.fields[1])
        world.advance(1)
        world.restore(snapshot)
        assert (late.alive, rock.alive, home.g) == (False, True, 10)
        world.advance(1)
        assert world.checksum() == expected
        assert (hero.position == place).all()


@pytest.mark.parametrize(
    ("table", "column", "value"),
    [("rows", "ground", 2), ("rows", "radius", -1), ("tracks", "position", np.nan)],
)
def test_a_damaged_state_is_refused(table, column, value):
    state = pickle.loads(pickle.dumps(busy()._state()))
    state["balls"][table][column][3] = value
    with pytest.raises(ValueError, match="make no sense|radius"):
        gv.World._from_state(state)


def test_memory_stays_flat_while_balls_come_bounce_and_go():
    world = gv.World([gv.Planet(5)])

    def play(frames):
        for _ in range(frames):
            world.add_ball((0, 0, 5.6), (0, 0, -9))
            world.remove([event.subject for event in world.advance(1 / 60)])
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        before, after = play(200), play(2000)
    finally:
        tracemalloc.stop()
    assert after - before < 8000


INTERRUPTED = """
import signal, gravitate as gv, numpy as np
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job starts deaf to it.
def make():
    world = gv.World([gv.Planet(20)])
    world.add_balls(np.tile([0.0, 0, 40], ({count}, 1)), (9, 0, 0))
    world.add_walker((0, 0, 20)).move(forward=1)
    return world
world = make()
try:
    print("running", flush=True)
    world.advance(1e9)
except KeyboardInterrupt:
    print("stopped", flush=True)
again = make()
again.advance_to(world.time)
print(world.time > 0 and again.checksum() == world.checksum())
"""


@pytest.mark.parametrize("count", [1, 5000])
def test_ctrl_c_stops_a_long_advance_and_leaves_a_valid_world(count):
    gv.World()
    command = [sys.executable, "-c", INTERRUPTED.format(count=count)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
        try:
            assert child.stdout.readline() == "running\n"
            time.sleep(0.2)
            child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=30)[0].split() == ["stopped", "True"]
        finally:
            child.kill()
