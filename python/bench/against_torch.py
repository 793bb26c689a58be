"""Times Upsweep against PyTorch on the GPU and NumPy on one thread, and checks its results."""

import argparse
import math
import os
import platform
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = "1"  # as NumPy has; OpenMP reads it when it is loaded

import numpy as np
import torch

import bench_cases
import model_cases
import results_file
from bench_cases import SMALL_COUNT, Call, Case

RUNS, WARM_UPS, SMALL_CALLS = 9, 2, 2000
FEW_RUNS, LONG_US = 3, 20_000
BYTES_AN_ITEM = 96  # at the peak: the inputs, and both sorts' results and scratch
SETTINGS = (
    f"Python {platform.python_version()}, PyTorch {torch.__version__}, NumPy {np.__version__}; "
    f"median of {RUNS} runs ({FEW_RUNS} over {LONG_US // 1000} ms) after {WARM_UPS} warm-ups; "
    f"device events with L2 emptied, or for {SMALL_COUNT:,} items the wall clock over "
    f"{SMALL_CALLS:,} calls and a final wait; on the CPU, one thread and the wall clock"
)


def device_us(call: Call) -> float:
    l2_bytes = torch.cuda.get_device_properties("cuda").L2_cache_size
    torch.zeros(l2_bytes, dtype=torch.float32, device="cuda").sum()  # leaves L2 full of clean lines
    start, stop = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
    start.record()
    call()
    stop.record()
    stop.synchronize()
    return 1e3 * float(start.elapsed_time(stop))


def wall_us(call: Call) -> float:
    torch.cuda.synchronize()
    start = time.perf_counter()
    for _ in range(SMALL_CALLS):
        call()
    torch.cuda.synchronize()
    return 1e6 * (time.perf_counter() - start) / SMALL_CALLS


def host_us(call: Call) -> float:
    start = time.perf_counter()
    call()
    return 1e6 * (time.perf_counter() - start)


def median_us(timer: Callable[[Call], float], call: Call) -> float:
    warm_ups = [timer(call) for _ in range(WARM_UPS)]
    runs = RUNS if warm_ups[-1] < LONG_US else FEW_RUNS
    return statistics.median(timer(call) for _ in range(runs))


def copy_of(moved_bytes: int, device: str) -> Call:
    """A copy of half the bytes moves all of them, as it both reads and writes."""
    source = torch.ones(moved_bytes // 2, dtype=torch.uint8, device=device)
    target = torch.empty_like(source)
    return lambda: target.copy_(source)


def measure(study: str, case: Case) -> list[dict[str, str]]:
    """The rows of the library, its peer and a copy; none if the result is wrong."""
    result = case.ours()
    if not case.is_right(result, case.theirs()):
        print(f"{case.name}: WRONG RESULT", file=sys.stderr)
        return []
    outputs = result if isinstance(result, tuple) else (result,)
    moved_bytes = sum(array.nbytes for array in (*case.inputs, *outputs))
    count, on_host = math.prod(case.inputs[0].shape), isinstance(case.inputs[0], np.ndarray)
    timer = host_us if on_host else wall_us if count == SMALL_COUNT else device_us
    peer, device = ("numpy", "cpu") if on_host else ("torch", "cuda")
    calls = {"library": case.ours, peer: case.theirs, "copy": copy_of(moved_bytes, device)}
    times = {step: median_us(timer, call) for step, call in calls.items()}
    ours, theirs = times["library"], times[peer]
    print(f"{case.name:64}{count:>10}{ours:12.2f}{theirs:12.2f}{theirs / ours:9.2f}x", flush=True)
    return [
        {
            "study": study,
            "case": case.name,
            "step": step,
            "count": str(count),
            "time_us": f"{taken:.6g}",
            "peer": peer,
            "peer_ratio": f"{theirs / taken:.4g}",
            "copy_share": f"{times['copy'] / taken:.4g}",
        }
        for step, taken in times.items()
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--csv", type=Path, help="a results file, or a folder for the card's file")
    parser.add_argument("--study", action="append", help="measure only this one; may be repeated")
    options = parser.parse_args()
    if not torch.cuda.is_available():
        parser.exit(1, "PyTorch finds no GPU\n")

    count = 1 << 28
    while count * BYTES_AN_ITEM > torch.cuda.mem_get_info()[0]:
        count //= 2
    print(f"{'case':64}{'items':>10}{'Upsweep, us':>12}{'peer, us':>12}{'ratio':>10}")
    torch.manual_seed(0)
    studies = {
        "headline": bench_cases.headline(count),
        "shapes": bench_cases.shapes(),
        "models": model_cases.models(),
        "cliffs": bench_cases.cliffs(),
        "cpu": bench_cases.on_cpu(),
    }
    studies = {name: studies[name] for name in options.study or studies}
    measured = [measure(study, case) for study, cases in studies.items() for case in cases]
    if options.csv and all(measured):
        rows = [row for of_case in measured for row in of_case]
        card, toolkit = torch.cuda.get_device_name(), f"CUDA {torch.version.cuda}"
        results_file.write(options.csv, card, toolkit, SETTINGS, rows)
    return 0 if all(measured) else 1


if __name__ == "__main__":
    sys.exit(main())
