import math

import numpy as np
import pytest
from numpy.linalg import norm

import gravitate as gv


def test_w_walks_round_the_planet_at_the_walkers_speed(play):
    hands = play("planet")
    hands.hold("w", 6)
    hands.wait(1)
    x, y, _ = hands.subject.position
    assert math.atan2(-y, x) == pytest.approx(6 * 5 / 50, rel=0.01)
    assert math.hypot(x, y) == pytest.approx(50, abs=0.01)


def test_the_arrow_keys_turn_the_walker_and_the_eye_follows(play):
    hands = play("planet")
    hands.wait(3)
    left = -hands.subject.right
    hands.hold("arrow_left", 90 / 110)
    hands.wait(1)
    assert hands.subject.forward @ left > 0.999
    assert hands.game.mode.eye.axes[1] @ left > 0.9


def test_a_drag_turns_the_walker(play):
    hands = play("planet")
    right = hands.subject.right
    hands.game.controls.drag(-90, 0)
    hands.wait(0)
    assert hands.subject.forward @ right > 0.999


@pytest.mark.parametrize("fps", [24, 144])
def test_space_jumps_as_high_as_the_scene_says(play, fps):
    hands = play("planet", fps)
    hands.wait(0.2)
    hands.tap("space")
    assert max(norm(hands.subject.position) for _ in hands.frames(2)) == pytest.approx(53, abs=0.02)
    assert hands.subject.grounded


def test_a_thrown_ball_comes_down_where_the_arc_said(play):
    hands = play("planet")
    world = hands.game.simulation
    hands.hold("f", 0.5)
    end = hands.game.mode.course.points[-1]
    hands.wait(0)
    ball = world.balls[-1]
    assert len(world.balls) == 5
    assert hands.game.mode.course is None
    assert norm(end) == pytest.approx(50 + ball.radius, abs=0.15)
    assert min(norm(ball.position - end) for _ in hands.frames(4)) < 0.2


def test_only_thrown_balls_are_cleared_away(play):
    hands = play("planet")
    for _ in range(60):
        hands.tap("f")
        hands.wait(0)
    names = hands.game.simulation.balls.names
    assert names == ["Dropped", "Thrown", "Circling", "Swinging", *[None] * 40]


@pytest.mark.parametrize(("turn", "shape"), [(0, "Torus"), (180, "Gem")])
def test_a_jump_crosses_from_the_box_to_the_shape_overhead(play, turn, shape):
    hands = play("shapes")
    hands.game.controls.drag(turn, 0)
    hands.hold("w", 2.7)
    hands.wait(0.5)
    assert hands.subject.ground.name == "Box"
    hands.tap("space")
    hands.wait(3)
    assert hands.subject.ground.name == shape


def test_the_capsule_is_a_jump_from_the_far_side_of_the_box(play):
    hands = play("shapes")
    hands.hold("w", 5.4)
    hands.wait(0.5)
    hands.tap("space")
    hands.wait(3)
    assert hands.subject.ground.name == "Capsule"


def test_a_throw_along_the_habitat_bends_the_way_that_the_floor_goes(play):
    hands = play("habitat")
    hands.hold("f", 1)
    arc = hands.game.mode.course.points
    # Seen from outside it flies straight, and meets the floor where the drum has turned to.
    start, velocity = arc[0, :2], (arc[1, :2] - arc[0, :2]) * 120
    rate, seconds = math.sqrt(9.80665 / 40), (len(arc) - 1) / 120
    x, y = start + (velocity + rate * np.array([-start[1], start[0]])) * seconds
    turned = math.atan2(y, x) - rate * seconds
    assert arc[-1, :2] == pytest.approx(
        39.7 * np.array([math.cos(turned), math.sin(turned)]), abs=0.4
    )
    assert arc[-1, 0] - arc[0, 0] > 5


def test_the_ball_in_the_hollow_stays_at_the_centre_until_it_is_pushed(play):
    hands = play("hollow")
    hands.wait(3)
    assert hands.subject.position.tolist() == [0, 0, 0]


@pytest.mark.parametrize(
    ("key", "axis", "sign"),
    [("a", 0, -1), ("d", 0, 1), ("s", 1, -1), ("w", 1, 1), ("q", 2, -1), ("e", 2, 1)],
)
def test_six_keys_push_the_ball_six_ways_as_the_eye_sees_them(play, key, axis, sign):
    hands = play("hollow")
    way = sign * hands.game.mode.eye.axes[axis]
    hands.tap(key)
    hands.wait(0.5)
    velocity = hands.subject.velocity
    assert velocity @ way > 0.98 * norm(velocity) > 0.1
    assert not hands.subject.force.any()


def test_space_sends_the_ball_from_the_wall_toward_the_centre(play):
    hands = play("hollow")
    hands.tap("q")
    hands.wait(20)
    ball = hands.subject
    assert norm(ball.position) == pytest.approx(19.5, abs=0.01)
    before, inward = ball.velocity, -ball.position / 19.5
    hands.game.press("space")
    kick = ball.velocity - before
    assert kick @ inward == pytest.approx(norm(kick))
    assert min(norm(ball.position) for _ in hands.frames(3)) < 10


def test_tab_swaps_the_ball_for_a_walker_and_back_and_a_save_remembers(play):
    hands = play("hollow")
    hands.hold("q", 1)
    hands.tap("tab")
    hands.wait(6)
    world, start = hands.game.simulation, hands.subject.position
    assert isinstance(hands.subject, gv.Walker)
    assert "Still" not in world
    hands.hold("w", 2)
    assert hands.subject.ground.name == "Shell"
    assert norm(hands.subject.position - start) == pytest.approx(40 * math.sin(0.25), rel=0.05)
    hands.tap("tab", "f5", "f9")
    assert isinstance(hands.subject, gv.Ball)
    assert hands.subject.name == "Player"
    assert not hands.game.simulation.walkers


@pytest.mark.parametrize("y_down", [False, True])
def test_d_walks_to_the_right_of_the_picture_in_a_flat_world_in_pixels(play, y_down):
    world = gv.World([gv.Planet(300)], units_per_meter=30, dimensions=2, y_down=y_down)
    walker = world.add_walker((0, -300 if y_down else 300))
    hands = play(world)
    assert hands.game.mode.eye.axes[0] == pytest.approx([1, 0, 0])
    hands.hold("d", 0.5)
    assert walker.position.x == pytest.approx(75, rel=0.05)
    hands.tap("f", "a", "tab", "w", "space", "tab")
    assert len(world.balls) == len(world.walkers) == 1


def test_the_cluster_is_watched_as_it_falls_in(play):
    hands = play("cluster", fps=20)
    balls, far = hands.game.simulation.balls, hands.game.mode.eye.distance
    spread = np.median(norm(balls.positions, axis=1))
    hands.hold("z", 0.5)
    hands.wait(2.5)
    assert hands.game.mode.eye.distance == pytest.approx(far / math.e, rel=0.01)
    assert np.median(norm(balls.positions, axis=1)) < 0.9 * spread
