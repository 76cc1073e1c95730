"""How a world looks to a kernel: its rules, its balls and walkers, and its log of events."""

from __future__ import annotations

from gravitate.core.arrays import Row
from gravitate.core.vectors import Quat, Vec

EVENT_KINDS = ("impact", "liftoff", "enter", "exit")
IMPACT, LIFTOFF, ENTER, EXIT = range(4)

AWAKE = 0
NEVER = 2**62
"""The alarm of something that nothing can disturb."""

MOST_PLANES = 12
MOST_PLANETS = 1024  # For `Rules.newtonian`, which lists them on the stack.
MOST_TICKS = 2**48
"""Past this count, a time in seconds is too coarse to tell the parts of a tick apart."""


def ticks_in(seconds: float, tick: float) -> int:
    """How many whole ticks fit in a time, which may be a sum that has rounded down."""
    ticks = seconds / tick
    return int(ticks + min(1e-9 * ticks, 0.01))


class Rules(Row):
    """What is the same for everything in a world. None of it is state."""

    tick: float
    metre: float
    depth: float  # 1 in 3D and 0 in 2D, to multiply z by.
    frame_pull: Vec  # Against the acceleration of its origin. `pull_at` includes it.
    pace: float  # No surface, and no edge of a pull, moves faster.
    riding: bool  # Whether some fields stand for the bodies of a system.
    moving: bool  # Whether any field travels or spins.
    steady: bool  # Whether what rests feels the same pull for ever, and nothing comes by.
    newtonian: bool  # Whether all that pulls is a plain inverse-square planet, and they add.
    all_solid: bool  # Whether, besides, they are all solid, so that what has room is in none.
    watching: bool  # Whether any field can be entered.


class Track(Row):
    """All that a flying ball touches in a tick, kept apart to make a swarm quick to read."""

    position: Vec
    velocity: Vec
    previous: Vec  # The position a tick ago.
    alarm: int  # `AWAKE`, or the tick until which it rests.


class BallRow(Row):
    """The rest of a ball."""

    ground: int  # A field's row.
    anchor: Vec  # Where it rests, in its ground's frame.
    radius: float
    mass: float
    bounce: float
    friction: float
    rolling_friction: float
    force: Vec
    rotation: Quat  # As it was at the tick `turned_at`. It has had one spin since.
    spin: Vec
    turned_at: int
    squeeze: float  # The speed that a curved ground added along its normal in the last tick.
    calm: int  # For how many ticks it has been still on its ground.
    seen: bool  # Whether the fields that it started in have been noted.


class WalkerRow(Row):
    """The rest of a walker, whose track is that of its feet."""

    ground: int
    anchor: Vec  # The centre of its lower end, in its ground's frame.
    radius: float
    height: float
    speed: float
    acceleration: float  # Zero for no limit.
    air_control: float
    jump_height: float
    jump_cut: float
    grace_time: float
    jump_buffer: float
    max_slope: float
    step_height: float
    snap: float
    turn_rate: float
    up: Vec
    forward: Vec
    level: Vec  # Against the pull: where its up is turning to.
    previous_up: Vec
    previous_forward: Vec
    resting_up: Vec  # In its ground's frame.
    resting_forward: Vec
    resting_normal: Vec
    wish_forward: float
    wish_right: float
    gait: Vec  # The part of its velocity that its own legs give.
    ground_normal: Vec
    wall_normal: Vec
    last_ground: int  # What it stands on, or left.
    last_drift: Vec  # How that was moving under it.
    grace: int  # For how many more ticks it may jump from the air.
    jump_wanted: int  # For how many more ticks a jump waits for ground.
    jumping: bool
    thrown: bool  # Whether the game has set its velocity since the last tick.
    cut_wanted: bool
    on_ceiling: bool
    seen: bool


class Plane(Row):
    """A surface that something has met in this tick, and must not move into."""

    normal: Vec
    speed: float  # Its own, along the normal.
    push: float  # The speed that it had to add.
    field: int


class EventRow(Row):
    time: float
    tick: int
    kind: int
    subject: int  # A row in a kernel, and a serial number once Python has it.
    other: int
    position: Vec
    speed: float
    walker: bool


class Progress(Row):
    """How far a kernel has come, so that it can go on after its log fills, or after Ctrl-C."""

    tick: int
    row: int
    due: int  # The first later tick in which any row before `row` needs work.
    logged: int
    kinds: int  # A bit for each kind of event logged in this tick.
