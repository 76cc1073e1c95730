"""`python -m benchmarks [TOPIC ...]` prints Markdown tables, and fails if a target is missed.

A topic is a module `bench_TOPIC.py` whose `rows()` yields `Comparison`s and `Figure`s.
"""

import importlib
import platform
import sys
from pathlib import Path

import gravitate as gv
from benchmarks.harness import Comparison, duration


def report(topic: str) -> bool:
    """Print one topic's rows, and tell whether all of them hold."""
    print(f"\n### {topic}\n\n| Work | Gravitate | Peer | Its time | Ratio | Target | Note |")
    print("|---" * 7 + "|")
    all_hold = True
    for row in importlib.import_module(f"benchmarks.bench_{topic}").rows():
        if isinstance(row, Comparison):
            holds = row.ratio >= row.target
            times = [duration(row.seconds), row.peer, duration(row.peer_seconds)]
            cells = [*times, f"{row.ratio:.3g}×", f"{row.target:.3g}×", row.note]
        else:
            holds, cells = row.holds, [row.value, "", "", "", "", ""]
        print("|", " | ".join([row.work, *cells]), "|" if holds else "MISSED |", flush=True)
        all_hold &= holds
    return all_hold


known = [file.stem.removeprefix("bench_") for file in Path(__file__).parent.glob("bench_*.py")]
topics = sys.argv[1:] or sorted(known)
if not set(topics) <= set(known):
    sys.exit(f"The topics are: {', '.join(sorted(known))}.")
print(f"{platform.machine()}, {gv.get_threads()} threads, Python {platform.python_version()}")
results = [report(topic) for topic in topics]
sys.exit(0 if all(results) else 1)
