"""How fields look to a kernel: a table of rows, a spatial index, and the meshes' trees."""

from __future__ import annotations

from typing import NamedTuple

from gravitate.core.arrays import Floats2D, Ints2D, Row, Table
from gravitate.core.lanes import Lanes, VecLanes
from gravitate.core.vectors import Quat, Vec

NONE = -1
"""In place of a row: no field."""

# Kinds of shape. Those from SPHERE to TORUS have a centre, and those from WIRE on a tree.
NO_SHAPE, PLANE, DISK, SPHERE, BOX, CAPSULE, CYLINDER, TORUS, WIRE = range(9)
OPEN_MESH, MESH, CONVEX_MESH = range(9, 12)  # A MESH has some closed part.

CONSTANT, LINEAR, INVERSE_SQUARE = range(3)


class Form(Row):
    """A shape, in its own frame: a core, grown by `rounding`."""

    kind: int
    size: Vec  # Half the core's extent; a plane's normal; a mesh's radius, 0 and middle z.
    rounding: float
    smoothing: float
    first_node: int
    first_block: int


class Motion(Row):
    """A pose at the time `epoch`, and its steady rates of change."""

    position: Vec
    velocity: Vec
    rotation: Quat
    spin: Vec  # Degrees a second, about fixed axes.
    epoch: float


class GivenShape(Row):
    """The numbers that a shape was made from."""

    kind: int
    size: Vec
    extra: float
    mesh: int  # Which of the owner's meshes and wires it is.


class Given(Row):
    """A field's settings as they were given, with zero for None. All else derives from them."""

    serial: int
    preset: int
    shape: GivenShape
    zone: GivenShape
    zone_position: Vec
    zone_rotation: Quat
    g: float
    falloff: int
    scale: float
    reach: float
    fade: float
    wall: float
    priority: float
    adds: bool
    inside: bool
    enabled: bool
    solid: bool


class FieldRow(Row):
    """One field, in game units. Rows stand in the order of adding, which is that of `serial`."""

    motion: Motion
    frame_pull: Vec  # In a riding world: against the origin's acceleration. All rows agree.
    carried: Vec  # How the body under it accelerates, by the pulls that its priority hides.
    given: Given
    shape: Form
    zone: Form
    g: float
    falloff: int
    scale: float
    reach: float
    fade: float
    wall: float
    metre: float
    turn_rate: float  # A habitat's, in radians a second.
    priority: float
    solid_radius: float  # Balls about the position that hold the solid and the pull. Either
    pull_radius: float  # may be infinite.
    serial: int
    rank: int  # Where this row comes when the highest priority goes first,
    ranked: int  # and the row whose rank is this row's number.
    solid: bool  # Enabled, and there to be touched.
    pulls: bool  # Enabled, and more than mere ground.
    inside: bool
    adds: bool
    uniform: bool
    habitat: bool
    convex: bool  # Its solid is.
    bounded: bool  # Its pull ends somewhere: it has a reach, a zone or a wall.
    round: bool  # Turning it changes neither its solid nor its pull.
    body: bool  # It stands for a body of a system.


class Node(Row):
    """Four boxes of a mesh's tree. A spare one is inside out, and so infinitely far off."""

    low: VecLanes
    high: VecLanes
    child: int  # The first of four nodes, or with its bits inverted, of four blocks.


class Block(Row):
    """Four triangles."""

    a: VecLanes
    b: VecLanes
    c: VecLanes
    normal: VecLanes
    inverse_ab: Lanes  # One over each side's square.
    inverse_bc: Lanes
    inverse_ca: Lanes
    closed: Lanes  # 1 for a face of a closed part, or else 0.


class Fields(NamedTuple):
    """All that kernels need of a Gravity. Outside this package, read only `rows` and `turning`."""

    rows: Table[FieldRow]
    cuts: Floats2D
    masks: Ints2D
    nodes: Table[Node]
    blocks: Table[Block]
    nearest: bool
    turning: bool  # Whether any pull depends on velocity.
    sparse: bool  # Whether the index saves more than lanes do.


class Surface(NamedTuple):
    """The signed distance to a solid, and the unit vector along which it grows."""

    distance: float
    normal: Vec


class SurfaceLanes(NamedTuple):
    distance: Lanes
    normal: VecLanes
