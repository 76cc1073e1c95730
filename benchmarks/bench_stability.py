"""Whether generated systems last. Their moons make this over a minute of pure stepping."""

from concurrent.futures import ThreadPoolExecutor

import gravitate as gv
from benchmarks.harness import Figure


def stability(scale):
    def lasts(seed):
        system = gv.generate(seed, scale=scale)
        return gv.survey(system, 1000 * system.bodies[1].orbit().period, progress=False)[0].stable

    with ThreadPoolExecutor(gv.get_threads()) as pool:
        stable = sum(pool.map(lasts, range(100)))
    work = f"Generated systems at {scale} scale that last 1,000 innermost orbits"
    return Figure(work, f"{stable} of 100", stable >= 99)


def rows():
    yield from map(stability, ("real", "toy"))
