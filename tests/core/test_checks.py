import math

import numpy as np
import panda3d.core
import pygame
import pytest

from gravitate.core import checks
from gravitate.core.readonly import read_only


@pytest.mark.parametrize(
    "given",
    [
        (1, 2),
        [1.0, 2.0, 0],
        np.array([1, 2], np.float32),
        pygame.Vector2(1, 2),
        pygame.Vector3(1, 2, 0),
        panda3d.core.LVector3f(1, 2, 0),
    ],
)
def test_any_sequence_of_numbers_is_a_vector(given):
    assert checks.vector("position", given) == (1.0, 2.0, 0.0)


@pytest.mark.parametrize(
    "given",
    [(1,), (1, 2, 3, 4), "12", 5, None, (1, "2"), (0, math.nan), (math.inf, 0), {1, 2}, np.eye(3)],
)
def test_a_bad_vector_is_refused_by_name(given):
    with pytest.raises((TypeError, ValueError), match="position"):
        checks.vector("position", given)


@pytest.mark.parametrize("given", [math.nan, -math.inf, 10**400, "1", None, True, 1j, np.ones(1)])
def test_a_bad_number_is_refused_by_name(given):
    with pytest.raises((TypeError, ValueError), match="mass"):
        checks.number("mass", given)


def test_a_bad_row_is_pointed_out():
    with pytest.raises(ValueError, match=r"positions\[1, 2\] must be finite"):
        checks.points("positions", [(0, 0, 0), (0, 0, math.nan)])


def test_a_mistyped_choice_gets_the_nearest():
    with pytest.raises(ValueError, match='Did you mean "linear"'):
        checks.choice("falloff", "Liner", ["constant", "linear"])


def test_a_property_refuses_edits_but_takes_augmented_assignment():
    position = original = read_only((3, 4, 0))
    with pytest.raises(ValueError, match="Assign the whole property"):
        position[0] = 5
    with pytest.raises(AttributeError, match="Assign the whole property"):
        position.x = 5
    position += (1, 0, 0)
    assert (position.x, original.x) == (4, 3)
    assert isinstance(original.sum(), float)
    assert np.linalg.norm(original) == 5
