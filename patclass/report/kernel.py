"""A Jupyter kernel of this interpreter that cannot outlive the build, nor leave processes behind."""

import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen

from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpec

THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
SINGLE_THREAD_ENVIRONMENT = dict.fromkeys(THREAD_VARIABLES, "1")
WARNING_FILTER = "ignore:InlineBackend.:DeprecationWarning"  # matplotlib-inline causes it when configured


class Kernel(KernelManager):
    """Runs `sys.executable`, whatever kernels the user has registered."""

    def __init__(self) -> None:
        # Only the asynchronous client notices that the kernel has died.
        super().__init__(client_class="jupyter_client.asynchronous.AsyncKernelClient")
        self._watchdog: Popen[bytes] | None = None

    @property
    def kernel_spec(self) -> KernelSpec:
        command = [
            sys.executable,
            f"-W{WARNING_FILTER}",
            "-m",
            "ipykernel_launcher",
            "-f",
            "{connection_file}",
        ]
        return KernelSpec(argv=[*command, "--HistoryManager.enabled=False"], language="python")

    @contextmanager
    def run_watched(
        self, directory: Path, environment: Mapping[str, str], arguments: Sequence[str] = ()
    ) -> Iterator[None]:
        """Start the kernel in `directory`, single-threaded, and end its process tree on exit."""
        self.start_kernel(
            cwd=str(directory),
            env=os.environ | SINGLE_THREAD_ENVIRONMENT | dict(environment),
            extra_arguments=list(arguments),
            stdout=DEVNULL,
            stderr=DEVNULL,
        )
        try:
            command = [sys.executable, "-P", "-m", "patclass.report.watchdog", str(self.provisioner.pid)]  # type: ignore[union-attr]
            with Popen(
                command, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, start_new_session=True
            ) as watchdog:
                self._watchdog = watchdog
                yield
        finally:
            self.shutdown_kernel(now=True)

    def abort(self) -> None:
        """End the process tree, from any thread. An interrupt would not do: a cell can ignore it."""
        if self._watchdog and self._watchdog.stdin:
            self._watchdog.stdin.close()
