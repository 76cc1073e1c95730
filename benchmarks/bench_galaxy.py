"""Frames of ten thousand systems against a loop over REBOUND simulations, and how cost grows."""

import statistics
import time
import tracemalloc

import numpy as np

import gravitate as gv
from benchmarks.bench_system import churn, in_rebound, memory_over
from benchmarks.harness import Comparison, Figure, duration, race

COUNT = 10_000
MINUTE = 60.0


def solar_systems(count):
    """The Sun, planets and Moon, each system at a later date than the last."""
    solar = gv.solar_system()
    for _ in range(count):
        solar.advance(0.37 * gv.DAY)
        yield solar.copy()


def galaxy_of(systems):
    galaxy = gv.Galaxy(systems)
    galaxy.advance(30 * gv.DAY)
    return galaxy


def frame_of(galaxy, read_all):
    def frame():
        galaxy.advance(MINUTE)
        return galaxy.positions() if read_all else galaxy[7].positions()

    return frame


def peer_frames(galaxy):
    """One WHFast step of each, then the quickest way that REBOUND has to read all, or one."""
    peers = [in_rebound(system, "whfast") for system in galaxy]
    for peer in peers:
        peer.dt = MINUTE
    rows = list(np.empty((len(peers), 10, 3)))

    def read_all():
        for peer, out in zip(peers, rows, strict=True):
            peer.step()
            peer.serialize_particle_data(xyz=out)

    def read_one():
        for peer in peers:
            peer.step()
        peers[7].serialize_particle_data(xyz=rows[7])

    return read_all, read_one


def seconds_of(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def steadiness(label, galaxy):
    frame = frame_of(galaxy, read_all=True)
    times = [seconds_of(frame) for _ in range(1000)]
    median, slowest = statistics.median(times), max(times)
    value = f"{duration(slowest)}, {slowest / median:.2f}× the median (at most 3×)"
    return Figure(f"The slowest of 1,000 frames, {label}", value, slowest <= 3 * median)


def bytes_each(count):
    tracemalloc.start()
    galaxy = galaxy_of(solar_systems(count))
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    return held / len(galaxy)


def frames():
    galaxy = galaxy_of(solar_systems(COUNT))
    peers = peer_frames(galaxy)
    for threads, label in ((1, "one thread"), (None, "all threads")):
        gv.set_threads(threads)
        for peer, read, target in zip(peers, ("all", "one"), (15, 100), strict=True):
            ours, theirs = race(frame_of(galaxy, read == "all"), peer, rounds=7)
            work = f"A frame of 10,000 ten-body systems, {read} read, {label}"
            yield Comparison(work, "REBOUND WHFast", ours, theirs, target)
        yield steadiness(f"all read, {label}", galaxy)


def twins():
    """The worst case: every system's step falls due in one frame."""
    scout = gv.solar_system()
    scout.advance(30 * gv.DAY)
    scout.advance_to(scout._bodies.due - 500 * MINUTE)
    return steadiness("all falling due at once", gv.Galaxy(scout.copy() for _ in range(COUNT)))


def costs_of(count):
    """Generated systems, so that their sizes differ."""
    galaxy = gv.Galaxy()
    building = seconds_of(lambda: [galaxy.add(gv.generate(seed)) for seed in range(count)])
    stepping = seconds_of(lambda: galaxy.advance(3 * gv.DAY))
    return building, stepping, *race(frame_of(galaxy, read_all=True), rounds=5)


def growth():
    names = ("Generating", "Three days of", "A frame, all read, of")
    for name, few, many in zip(names, costs_of(COUNT), costs_of(10 * COUNT), strict=True):
        value = f"{duration(few)} and {duration(many)}: {many / few:.1f}×"
        yield Figure(f"{name} 10,000 and 100,000 generated systems", value, many < 20 * few)


def turnover():
    galaxy = gv.Galaxy(gv.generate(seed, scale="toy", moons=False) for seed in range(5))

    def change():
        churn(galaxy.add(galaxy.remove(0).copy()))

    return memory_over("as systems come and go", 100_000, galaxy, change)


def rows():
    yield from frames()
    yield twins()
    few, many = bytes_each(300), bytes_each(3000)
    value = f"{few / 1e3:.1f} kB and {many / 1e3:.1f} kB (at most 32)"
    yield Figure("Memory a ten-body system, among 300 and 3,000", value, max(few, many) <= 32e3)
    yield turnover()
    yield from growth()
