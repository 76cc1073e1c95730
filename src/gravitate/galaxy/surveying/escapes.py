"""The kernel that runs a system until a body gets away."""

from __future__ import annotations

from gravitate.core.arrays import Floats, Row, Table
from gravitate.core.kernel import kernel
from gravitate.core.vectors import ZERO, Vec, dot, length
from gravitate.system.bodies.segments import run
from gravitate.system.layout import NOBODY, body_of, head_of
from gravitate.system.taylor.curves import as_vec, body_position, body_velocity, elapsed_in

_HALVINGS = 40


class Tether(Row):
    """What holds one body."""

    planet: int  # The row of the body whose moon it is, or NOBODY if the whole system holds it.
    reach: float  # It has not escaped while it is nearer than this.
    position: Vec  # Working space.
    velocity: Vec


@kernel
def _escaper(block: Floats, tethers: Table[Tether], time: float) -> int:
    """The row of the heaviest body that is out of reach, receding and unbound, or NOBODY."""
    seconds = elapsed_in(head_of(block), time, 0.0)
    total, moment, momentum = 0.0, ZERO, ZERO
    for row in range(len(tethers)):
        tether, gm = tethers[row], body_of(block, row).gm
        tether.position = as_vec(body_position(block, row, seconds).high)
        tether.velocity = as_vec(body_velocity(block, row, seconds).high)
        total += gm
        moment, momentum = moment + tether.position * gm, momentum + tether.velocity * gm
    found = NOBODY
    for row in range(len(tethers)):
        tether, gm = tethers[row], body_of(block, row).gm
        if tether.planet != NOBODY:
            planet, holding = tethers[tether.planet], gm + body_of(block, tether.planet).gm
            offset, pace = tether.position - planet.position, tether.velocity - planet.velocity
        elif total > gm:  # Measured from the barycentre of all the others.
            holding = total
            offset = (tether.position * total - moment) / (total - gm)
            pace = (tether.velocity * total - momentum) / (total - gm)
        else:
            continue
        distance = length(offset)
        leaving = dot(offset, pace) > 0.0 and 0.5 * dot(pace, pace) * distance >= holding
        heavier = found == NOBODY or gm > body_of(block, found).gm
        if distance > tether.reach and leaving and heavier:
            found = row
    return found


@kernel
def watch(block: Floats, tethers: Table[Tether], scratch: Floats, end: float, steps: int) -> int:
    """Run toward a time for at most so many steps, short of any merge.

    If a body escapes, sets the clock to that moment and returns its row; otherwise NOBODY.
    """
    head = head_of(block)
    for _ in range(steps):
        early, late = head.time, min(head.due, end)
        if _escaper(block, tethers, late) != NOBODY:
            for _ in range(_HALVINGS):
                middle = 0.5 * (early + late)
                if _escaper(block, tethers, middle) == NOBODY:
                    early = middle
                else:
                    late = middle
            head.time = late
            return _escaper(block, tethers, late)
        if head.due > end:
            head.time = end
            break
        if head.first != NOBODY:
            head.time = head.due
            break
        run(block, scratch, head.due, 1)
    return NOBODY
