"""End a kernel and all its descendants once standard input closes or the kernel dies.

This runs as a process of its own, `python -m patclass.report.watchdog KERNEL_PID`. The operating system
closes the pipe however the build ends, so it also works after SIGKILL or Windows' TerminateProcess.
"""

import os
import signal
import sys
import time
from contextlib import suppress
from threading import Thread

import psutil

POLL_SECONDS = 0.25
TERMINATE_TIMEOUT_SECONDS = 2


def is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def watch_kernel(kernel: psutil.Process) -> None:
    reader = Thread(target=os.read, args=(sys.stdin.fileno(), 1), daemon=True)
    reader.start()
    # Descendants are recorded while the kernel lives: afterwards nothing links them to it.
    descendants: set[psutil.Process] = set()
    while reader.is_alive() and is_alive(kernel):
        reader.join(POLL_SECONDS)
        with suppress(psutil.Error):
            descendants = {*filter(is_alive, descendants), *kernel.children(recursive=True)}
    with suppress(psutil.Error):
        kernel.kill()
    stop_processes(descendants)


def stop_processes(processes: set[psutil.Process]) -> None:
    """Terminate first: joblib's resource tracker ignores that, and frees shared memory before it exits."""
    for process in processes:
        with suppress(psutil.Error):
            process.terminate()
    deadline = time.monotonic() + TERMINATE_TIMEOUT_SECONDS
    while any(map(is_alive, processes)) and time.monotonic() < deadline:
        time.sleep(0.01)
    for process in processes:
        with suppress(psutil.Error):
            process.kill()


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows sends Ctrl-C to every process of the console
    watch_kernel(psutil.Process(int(sys.argv[1])))
