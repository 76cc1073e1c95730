"""Fields beside NumPy and trimesh, and the cost of having many."""

import numpy as np
import trimesh

import gravitate as gv
from benchmarks.harness import Comparison, Figure, duration, race

RADIUS, G = 50.0, 9.8
CENTRE = np.array([10.0, -20.0, 5.0])


def numpy_one(point):
    offset = CENTRE - point
    return offset * (G * RADIUS**2 / np.linalg.norm(offset) ** 3)


def numpy_many(points):
    offsets = CENTRE - points
    distances = np.linalg.norm(offsets, axis=1, keepdims=True)
    return offsets * (G * RADIUS**2 / distances**3)


def directions(count, seed):
    vectors = np.random.default_rng(seed).normal(size=(count, 3))
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def one_planet():
    gravity = gv.Gravity([gv.Planet(RADIUS, g=G, position=CENTRE)])
    points = CENTRE + directions(100_000, 1) * np.linspace(RADIUS, 9 * RADIUS, 100_000)[:, None]
    np.testing.assert_allclose(gravity.at(points), numpy_many(points), rtol=1e-12)
    array, plain = points[7], tuple(points[7].tolist())
    for kind, point in (("an array", array), ("a tuple", plain)):
        times = race(lambda point=point: gravity.at(point), lambda point=point: numpy_one(point))
        yield Comparison(f"gravity.at, one point as {kind}", "the formula in NumPy", *times, 5)
    times = race(lambda: gravity.at(points), lambda: numpy_many(points))
    yield Comparison("gravity.at, 100,000 points", "the formula in vectorised NumPy", *times, 3)
    velocities = np.zeros(points.shape)
    (seconds,) = race(lambda: gravity.step(points, velocities, 1e-4))
    yield Figure("gravity.step, 100,000 objects", duration(seconds))


def asteroid():
    """A lumpy ball of 20,480 faces, and points within 5% of its surface."""
    ball = trimesh.creation.icosphere(subdivisions=5)

    def radius(ways):
        x, y, z = ways.T
        return RADIUS * (1 + 0.15 * np.sin(3 * x) * np.cos(4 * y) + 0.05 * np.sin(9 * z))

    ways = directions(10_000, 2)
    points = ways * (radius(ways) * np.linspace(0.95, 1.05, len(ways)))[:, None]
    return ball.vertices * radius(ball.vertices)[:, None], ball.faces, points


def nearest_on_a_mesh():
    vertices, faces, points = asteroid()
    mesh, peer = gv.Mesh(vertices, faces), trimesh.Trimesh(vertices, faces)
    found = []
    times = race(
        lambda: mesh.nearest(points),
        lambda: found.append(trimesh.proximity.closest_point(peer, points)[1]),
        rounds=3,
        calls=1,
    )
    np.testing.assert_allclose(np.abs(mesh.distance(points)), found[0], atol=1e-5)
    work = "Nearest point on a 20,480-face mesh, for 10,000 points near it"
    yield Comparison(work, "trimesh's closest_point", *times, 50)
    field = gv.Field(mesh)
    pull, build = race(lambda: field.at(points), lambda: gv.Mesh(vertices, faces), rounds=3)
    yield Figure("The smoothed pull of that mesh, at those points", duration(pull))
    yield Figure("Building that mesh", duration(build))


def scattered_planets(count):
    """Planets at one density however many they are, and points that each lie in one's reach."""
    random = np.random.default_rng(3)
    places = random.uniform(0, 100 * count ** (1 / 3), (count, 3))
    gravity = gv.Gravity([gv.Planet(10, position=place, reach=20) for place in places])
    return gravity, places[random.integers(count, size=10_000)] + 20 * directions(10_000, 4)


def many_fields():
    (many, among_many), (few, among_few) = scattered_planets(1000), scattered_planets(10)
    note = "may take 4 times as long"

    def one_by_one(gravity, points):
        points = [tuple(point) for point in points[:1000].tolist()]
        return lambda: [gravity.at(point) for point in points]

    times = race(one_by_one(many, among_many), one_by_one(few, among_few))
    work = "gravity.at among 1,000 fields of limited reach"
    yield Comparison(f"{work}, one point", "among 10", *(t / 1000 for t in times), 0.25, note)
    times = race(lambda: many.at(among_many), lambda: few.at(among_few))
    yield Comparison(f"{work}, 10,000 points", "among 10", *times, 0.25, note)


def rows():
    yield from one_planet()
    yield from nearest_on_a_mesh()
    yield from many_fields()
