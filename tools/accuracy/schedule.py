"""Runs the libraries' tasks in several processes, the most urgent first."""

import concurrent.futures
import math
import os
import sys
import time
import traceback
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass


class OutOfTime(Exception):
    pass


class Failed(Exception):
    pass


@dataclass(frozen=True)
class Task:
    """`run` takes a number of threads, and returns further tasks. The least `order` starts first."""

    order: tuple[float, ...]
    run: Callable[[int], list["Task"]]
    on_gpu: bool = False


# One library's work. A stage is planned when the one before it has ended, so it can read what that found.
Stages = Iterator[list[Task]]


def run_all(libraries: list[Stages], jobs: int, deadline: float) -> tuple[int, bool]:
    """How many tasks failed, and whether time ran out.

    After the deadline, only the tasks that other tasks returned start.
    One task at a time uses the GPU, beside the `jobs` others: processes that share a card slow each other severely.
    """
    cores = len(os.sched_getaffinity(0))
    # The GPU's tasks form one long queue, so their part on the host gets more cores.
    threads = {False: math.ceil(cores / jobs), True: math.ceil(cores / min(jobs, 4))}
    waiting: list[tuple[Task, Stages | None]] = []
    running: dict[concurrent.futures.Future[list[Task]], tuple[Task, Stages | None]] = {}
    problems: list[str] = []
    out_of_time = False

    def report(problem: str) -> None:
        print(f"FAILED: {problem}", file=sys.stderr, flush=True)
        problems.append(problem)

    with concurrent.futures.ProcessPoolExecutor(jobs + 1) as pool:
        while True:
            busy = {stages for _, stages in [*waiting, *running.values()]}
            for library in (library for library in libraries if library not in busy and not out_of_time):
                waiting += [(task, library) for task in next(filter(None, library), [])]
            if time.monotonic() >= deadline and any(stages for _, stages in waiting):
                waiting, out_of_time = [entry for entry in waiting if not entry[1]], True
            started = Counter(task.on_gpu for task, _ in running.values())
            queue, waiting = sorted(waiting, key=lambda entry: entry[0].order), []
            for task, stages in queue:
                if started[task.on_gpu] < (1 if task.on_gpu else jobs):
                    started[task.on_gpu] += 1
                    running[pool.submit(task.run, threads[task.on_gpu])] = task, stages
                else:
                    waiting.append((task, stages))
            if not running:
                return len(problems), out_of_time
            for future in concurrent.futures.wait(running, return_when="FIRST_COMPLETED").done:
                del running[future]
                try:
                    waiting += [(task, None) for task in future.result()]
                except Failed as error:
                    report(str(error))
                except OutOfTime:
                    out_of_time = True
                except Exception:
                    # One function's surprise must not cost hours of the others' work.
                    report(traceback.format_exc())
