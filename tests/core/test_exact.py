import math

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from gravitate.core import exact
from gravitate.core.kernel import kernel
from gravitate.core.vectors import Quat, Vec, compose, inverse, rotate, spun


def all_functions(x: float, y: float) -> tuple[float, float, float, float, float, float]:
    sine, cosine = exact.sin_cos(x)
    return sine, cosine, exact.atan2(y, x), exact.exp(x / 2e3), exact.log(abs(y)), exact.cbrt(y)


def samples():
    random = np.random.default_rng(2)
    return (random.uniform(-1, 1, (5000, 2)) * 10 ** random.uniform(-3, 6, (5000, 2))).tolist()


def test_the_functions_are_within_three_places_of_the_platforms():
    for x, y in samples():
        expected = math.sin(x), math.cos(x), math.atan2(y, x), math.exp(x / 2e3), math.log(abs(y))
        for ours, theirs in zip(all_functions(x, y), (*expected, np.cbrt(y)), strict=True):
            assert abs(ours - theirs) <= 3 * math.ulp(theirs), (x, y)


def test_python_and_kernels_agree_to_the_bit():
    compiled = kernel(all_functions)
    for x, y in [*samples(), (-1e300, 1e-320), (1e18, 1e308)]:
        assert compiled(x, y) == all_functions(x, y)


@pytest.mark.parametrize(
    ("degrees", "expected"),
    [(0, (0, 1)), (90, (1, 0)), (180, (0, -1)), (-90, (-1, 0)), (360e15, (0, 1))],
)
def test_right_angles_are_exact(degrees, expected):
    assert exact.sin_cos_degrees(degrees) == expected


def test_two_sum_keeps_what_rounding_loses():
    assert exact.two_sum(1e16, 1.25) == (1e16 + 2, -0.75)


def test_rotations_agree_with_scipy():
    first, second = Rotation.random(2, random_state=3)
    p, q, point = Quat(*first.as_quat()), Quat(*second.as_quat()), Vec(1.0, -2.0, 0.5)
    assert rotate(compose(q, p), point) == pytest.approx((second * first).apply(point))
    assert rotate(inverse(p), point) == pytest.approx(first.inv().apply(point))
    turned = Rotation.from_rotvec((30, -60, 15), degrees=True) * first
    assert rotate(spun(p, Vec(10.0, -20.0, 5.0), 3.0), point) == pytest.approx(turned.apply(point))
