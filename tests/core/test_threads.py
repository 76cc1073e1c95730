import multiprocessing
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import gravitate as gv
from gravitate.core.threads import parallel


def visits(count, grain):
    seen = np.zeros(count, int)

    def work(start, stop):
        assert start % grain == 0
        seen[start:stop] += 1

    parallel(work, count, grain)
    return seen.tolist()


@pytest.mark.parametrize("threads", [1, 2, 7])
@pytest.mark.parametrize("count", [0, 1, 8, 9, 1003])
def test_each_item_is_done_once(threads, count):
    gv.set_threads(threads)
    assert visits(count, 4) == [1] * count


def meet_a_second_thread():
    gv.set_threads(2)
    barrier = threading.Barrier(2, timeout=30)
    parallel(lambda start, stop: barrier.wait(), 2, 1)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_gets_its_own_workers():
    meet_a_second_thread()
    child = multiprocessing.get_context("fork").Process(target=meet_a_second_thread)
    child.start()
    child.join(60)
    assert child.exitcode == 0


def test_several_python_threads_share_the_pool():
    gv.set_threads(3)
    with ThreadPoolExecutor(4) as callers:
        assert list(callers.map(visits, [500] * 20, [4] * 20)) == [[1] * 500] * 20


def test_an_error_in_any_piece_reaches_the_caller():
    gv.set_threads(2)
    with pytest.raises(ZeroDivisionError):
        parallel(lambda start, stop: 1 / (stop - 100), 100, 1)


def test_ctrl_c_waits_until_every_piece_is_done():
    gv.set_threads(2)
    done = []

    def work(start, stop):
        if start == 0:
            signal.raise_signal(signal.SIGINT)
        done.extend(range(start, stop))

    with pytest.raises(KeyboardInterrupt):
        parallel(work, 100, 1)
    assert sorted(done) == list(range(100))
