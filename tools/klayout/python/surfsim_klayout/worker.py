"""The process that calls the libraries. It etches once, then draws on request.

It is asked for one thing at a time, and answers with any number of "progress" and "warning"
messages and then "etched", "drawn" or "error". Closing the socket cancels the work and ends it.
"""

import json
import os
import select
import socket
from contextlib import ExitStack, suppress
from dataclasses import asdict
from pathlib import Path
from shutil import rmtree

from .job import FOLDER_VARIABLE, SOCKET_VARIABLE, Drawing, Job, Refusal
from .simulation import Cancelled, Simulation


class Channel:
    def __init__(self, link: socket.socket) -> None:
        self.link = link
        self.shown = ("", 0)

    def send(self, kind: str, content: object) -> None:
        # The dialog may have hung up; the next progress report finds that out.
        with suppress(ConnectionError):
            self.link.sendall(json.dumps([kind, content]).encode() + b"\n", socket.MSG_NOSIGNAL)

    def progress(self, stage: str, fraction: float) -> bool:
        reached = (stage, int(100 * fraction))
        if reached != self.shown:
            self.shown = reached
            self.send("progress", reached)
        has_hung_up = select.select([self.link], [], [], 0)[0]
        return not has_hung_up


def serve() -> None:
    with ExitStack() as cleanup, suppress(Cancelled, ConnectionError):
        # The dialog cannot tidy up if KLayout is killed.
        cleanup.callback(rmtree, Path(os.environ[FOLDER_VARIABLE]), ignore_errors=True)
        link = cleanup.enter_context(socket.socket(fileno=int(os.environ[SOCKET_VARIABLE])))
        channel = Channel(link)
        for line in cleanup.enter_context(link.makefile("rb")):
            kind, content = json.loads(line)
            try:
                if kind == "etch":
                    simulation = Simulation(
                        cleanup, channel.progress, lambda text: channel.send("warning", text)
                    )
                    channel.send("etched", asdict(simulation.etch(Job(**content))))
                else:
                    simulation.draw(Drawing(**content))
                    channel.send("drawn", content["path"])
            except Refusal as refusal:
                channel.send("error", str(refusal))
