"""Memory, threads, forks, streams and graphs."""

import subprocess
import sys
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import upsweep
from inputs import only

KEYS = np.random.default_rng(0).integers(0, 2**31, 1 << 20, "int32")


@pytest.fixture
def traced():
    """Counts what NumPy allocates, and not what the C library would allocate for itself."""
    upsweep.release_scratch()
    tracemalloc.start()
    yield tracemalloc.get_traced_memory
    tracemalloc.stop()


def test_contiguous_arrays_are_not_copied(traced):
    out, read_only = np.empty_like(KEYS), np.frombuffer(KEYS, "int32")
    read_only.flags.writeable = False
    for _ in range(2):  # the first round takes the threads' scratch, which the context keeps
        tracemalloc.clear_traces()
        upsweep.cumsum(read_only, out=out)
        for axis in 0, 1:
            upsweep.cummax(out.reshape(-1, 16), axis, out=out.reshape(-1, 16))
    assert traced()[1] < KEYS.nbytes / 4


def test_a_short_selection_lets_its_room_go(traced):
    kept = upsweep.compress(KEYS < 2**20, KEYS)
    upsweep.release_scratch()
    assert len(kept) > 0 and traced()[0] < KEYS.nbytes / 4


@only("torch_cuda")
def test_scratch_is_borrowed_for_each_call(kind):
    keys = kind.make(KEYS)
    before = kind.allocated_bytes()
    kind.module.cuda.reset_peak_memory_stats()
    upsweep.sort(keys, out=keys)
    assert kind.module.cuda.max_memory_allocated() - before >= KEYS.nbytes
    assert kind.allocated_bytes() == before


@only("numpy", "cupy")
def test_scratch_is_the_callers(kind, traced):
    allocated = kind.allocated_bytes if kind.on_gpu else lambda: traced()[0]
    keys = kind.make(KEYS)
    before = allocated()
    upsweep.sort(keys, out=keys)
    held = allocated()
    upsweep.release_scratch()
    assert min(held - before, held - allocated()) > KEYS.nbytes / 2


def test_the_allocators_error_reaches_the_caller(monkeypatch):
    def refuse(*arguments):
        raise MemoryError("the allocator's own words")

    keys = KEYS.copy()
    upsweep.release_scratch()
    with monkeypatch.context() as patch, pytest.raises(MemoryError, match="own words"):
        patch.setattr(np, "empty", refuse)
        upsweep.sort(keys, out=keys)
    np.testing.assert_array_equal(keys, KEYS)
    np.testing.assert_array_equal(upsweep.sort(keys), np.sort(KEYS))


def test_other_threads_run_during_a_call():
    """With switching off, the other thread gets to run only if a call lets go of the GIL."""
    keys, out, go, ran = KEYS.copy(), KEYS.copy(), threading.Event(), []
    upsweep.cumsum(keys, out=out)
    other = threading.Thread(target=lambda: ran.append(go.wait()))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        other.start()
        go.set()
        for _ in range(5000):
            if not ran:
                upsweep.cumsum(keys, out=out)
        assert ran
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_threads_share_nothing(kind):
    pieces = np.split(KEYS, 8)
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda piece: upsweep.unique(kind.make(piece)), pieces))
    for result, piece in zip(results, pieces, strict=True):
        kind.check(result, np.unique(piece))


FORK = """
import os, signal, sys, numpy as np, upsweep
keys = np.random.default_rng(0).random(1 << 20)
flock = upsweep.Flock(100)  # on the GPU, if there is one
wanted = upsweep.sort(keys)
if os.fork() == 0:
    signal.alarm(60)
    del flock
    sys.exit(not np.array_equal(upsweep.sort(keys), wanted))
status = os.wait()[1]
flock.step()
print(status, flock.state().shape)
"""


def test_a_forked_child_can_go_on(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    command = [sys.executable, "-W", "ignore", "-c", FORK]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "0 (100, 6)\n", "")


@only("torch_cuda", "cupy")
def test_calls_follow_the_current_stream(kind):
    """A call on any other stream would overtake the additions. Each stream is dropped after use."""
    count = 1 << 25
    for rounds in (200, 201, 202):
        with kind.on_new_stream():
            items = kind.make(np.zeros(count, "int32"))
            for _ in range(rounds):
                items += 1
            least = upsweep.cummin(items)[-1:] + 0
            kind.check(least, np.int32([rounds]))


@only("torch_cuda")
def test_a_captured_graph_replays_on_new_data(kind):
    torch = kind.module
    keys = kind.make(KEYS)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        sums = upsweep.cumsum(upsweep.sort(keys))
    keys //= 3
    graph.replay()
    kind.check(sums, np.cumsum(np.sort(KEYS // 3)))
