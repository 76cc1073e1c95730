"""From starting Python to the end of the first frame, with an empty kernel cache and a full one."""

import os
import subprocess
import sys
import tempfile
import time

from benchmarks.harness import Figure, duration

PROGRAMS = {
    "a Gravity": "gv.Gravity([gv.Planet(50)]).at((0, 60, 0))",
    "a World": "world = gv.World([gv.Planet(50)]); world.add_walker((0, 0, 50)); world.advance(1)",
    "the solar system": "gv.solar_system().advance(1)",
    "a riding world": "solar = gv.solar_system(); solar.world(at='Earth'); solar.advance(1)",
}


def seconds_to_run(program, cache):
    command = [sys.executable, "-c", f"import gravitate as gv; {program}"]
    environment = {**os.environ, "NUMBA_CACHE_DIR": cache}
    started = time.perf_counter()
    subprocess.run(command, env=environment, check=True, capture_output=True)
    return time.perf_counter() - started


def rows():
    for name, program in PROGRAMS.items():
        with tempfile.TemporaryDirectory() as cache:
            first, later = seconds_to_run(program, cache), seconds_to_run(program, cache)
        yield Figure(f"The very first run of {name}, at most 20 s", duration(first), first <= 20)
        yield Figure(f"A later run of {name}, about a second", duration(later), later < 1.5)
