"""What a walker feels and wants in a tick, on the ground or off it."""

from __future__ import annotations

from gravitate.core.exact import sin_cos_degrees
from gravitate.core.kernel import formula, kernel
from gravitate.core.vectors import Vec, cross, length, unit
from gravitate.fields.carrying import fall_near
from gravitate.fields.poses import (
    is_zero,
)
from gravitate.fields.pull import Pull, pull_at
from gravitate.fields.tables import Fields
from gravitate.world.balls.flight import flattened
from gravitate.world.contact import Probe
from gravitate.world.tables import Rules, WalkerRow
from gravitate.world.walkers.sliding import across
from gravitate.world.walkers.upright import swing, turned_toward


@kernel
def felt(fields: Fields, rules: Rules, point: Vec, time: float) -> Pull:
    return flattened(pull_at(fields, point, time), rules.depth)


@kernel
def weight(fields: Fields, rules: Rules, point: Vec, time: float) -> Vec:
    """The pull that tells which way is down. What draws the ground as well is no part of it."""
    pull = felt(fields, rules, point, time).steady
    return pull - fall_near(fields, point, time) if rules.riding else pull


@formula
def capsule(walker: WalkerRow) -> Probe:
    return Probe(walker.up * (walker.height - 2.0 * walker.radius), walker.radius)


@kernel
def steepest(walker: WalkerRow) -> float:
    return sin_cos_degrees(walker.max_slope)[1] - 1e-9


@kernel
def right_itself(walker: WalkerRow, pull: Vec, degrees: float) -> None:
    """Turn its up against a pull, by at most an angle. With no pull it keeps what it has."""
    level = unit(-pull)
    walker.level = walker.up if is_zero(level) else level
    if length(walker.level - walker.up) > 1e-9:
        up = turned_toward(walker.up, walker.forward, walker.level, degrees)
        walker.forward = unit(across(swing(walker.forward, walker.up, up), up))
        walker.up = up


@kernel
def wished(walker: WalkerRow) -> Vec:
    """The level velocity that its input asks for, even while its up is still turning."""
    forward = swing(walker.forward, walker.up, walker.level)
    right = cross(forward, walker.level)
    return (forward * walker.wish_forward + right * walker.wish_right) * walker.speed


@formula
def limited(change: Vec, most: float) -> Vec:
    size = length(change)
    return change * (most / size) if size > most else change
