"""Run independent tasks on joblib workers that exit with their parent process."""

import atexit
import gc
import os
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from threading import Thread
from typing import Any

lazy import psutil
lazy from joblib import Parallel, delayed
lazy from tqdm import tqdm


def run_parallel(
    function: Callable, argument_tuples: Iterable[tuple], jobs: int | None = None, progress: bool = False
) -> list[Any]:
    """Return `function(*arguments)` for each tuple, in order, from the active joblib backend."""
    tasks = [delayed(function)(*arguments) for arguments in argument_tuples]
    parallel = Parallel(jobs, return_as="generator", initializer=exit_with_parent, initargs=(os.getpid(),))
    return list(
        tqdm(parallel(tasks), total=len(tasks), disable=None, leave=False) if progress else parallel(tasks)
    )


def exit_with_parent(parent_id: int) -> None:
    """Start a thread that ends this process when its parent ends; a killed parent cannot do so itself."""

    def watch_parent() -> None:
        with suppress(psutil.NoSuchProcess):
            parent = psutil.Process(parent_id)
            while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        os._exit(1)

    Thread(target=watch_parent, daemon=True).start()
    atexit.register(gc.freeze)  # skips the final garbage collection of the imported libraries
