"""The dialog's end of a worker. Nothing here waits for it."""

import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from shutil import rmtree
from typing import Any

from .job import FOLDER_VARIABLE, SOCKET_VARIABLE, Drawing, Job

# The libraries answer a cancel at once, but a driver that is compiling cannot be asked.
PATIENCE_S = 2


def worker_command() -> list[str]:
    script = str(Path(__file__).with_name("__main__.py"))
    # Where the Python in KLayout has a program of its own, that starts seconds sooner.
    version = sys.version_info
    python = Path(sys.base_exec_prefix, "bin", f"python{version.major}.{version.minor}")
    if os.access(python, os.X_OK):
        return [str(python), "-I", "-B", script]
    return [str(Path("/proc/self/exe").resolve()), "-b", "-r", script]


class Worker:
    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="surfsim-"))
        self.log = tempfile.TemporaryFile()  # noqa: SIM115
        self.link, theirs = socket.socketpair()
        self.received = b""
        self.deadline_s: float | None = None
        with theirs:
            self.process = subprocess.Popen(
                worker_command(),
                stdin=subprocess.DEVNULL,
                stdout=self.log,
                stderr=self.log,
                pass_fds=[theirs.fileno()],
                env=os.environ
                | {SOCKET_VARIABLE: str(theirs.fileno()), FOLDER_VARIABLE: str(self.folder)},
                start_new_session=True,
            )

    def ask(self, request: Job | Drawing) -> None:
        line = json.dumps(["etch" if isinstance(request, Job) else "draw", asdict(request)])
        # If it has died, messages() says how.
        with suppress(ConnectionError):
            self.link.sendall(line.encode() + b"\n", socket.MSG_NOSIGNAL)

    def messages(self) -> list[tuple[str, Any]]:
        """Those that have come, and "died" after them if the process has ended."""
        status = self.process.poll()
        with suppress(BlockingIOError, ConnectionError):
            while data := self.link.recv(1 << 20, socket.MSG_DONTWAIT):
                self.received += data
        *lines, self.received = self.received.split(b"\n")
        messages = [(kind, content) for kind, content in map(json.loads, lines)]
        return messages if status is None else [*messages, ("died", self.last_words(status))]

    def last_words(self, status: int) -> str:
        cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        hint = " It may have run out of memory." if status == -signal.SIGKILL else ""
        self.log.seek(0)
        printed = self.log.read()[-600:].decode(errors="replace")
        return f"The simulation ended unexpectedly ({cause}).{hint}\n{printed}".strip()

    def dismiss(self) -> None:
        self.link.close()
        self.log.close()
        self.deadline_s = time.monotonic() + PATIENCE_S

    def has_left(self) -> bool:
        """Call this after dismiss() until it is true."""
        if self.process.poll() is not None:
            rmtree(self.folder, ignore_errors=True)
            return True
        if self.deadline_s is not None and time.monotonic() > self.deadline_s:
            self.process.kill()
        return False
