"""The rows of run_all.py's table. A benchmark adds its own to the file that BENCH_ROWS names."""

import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from limits.model import Work


@dataclass
class Command:
    """Medians of the whole command. The cold run, with an empty kernel cache, is made once."""

    ours_s: float
    cold_s: float
    peer_s: float
    ours_mib: float
    cold_mib: float
    peer_mib: float


@dataclass
class Claim:
    case: str
    target: float | None  # the least ratio of the peer's time to ours
    work: Work | None


@dataclass
class Row(Claim):
    peer: str
    ours_s: float
    peer_s: float
    command: Command | None = None

    def record(self) -> None:
        if path := os.environ.get("BENCH_ROWS"):
            with Path(path).open("a", encoding="utf-8") as rows:
                print(json.dumps(asdict(self)), file=rows)


def row_from(fields: dict[str, Any]) -> Row:
    row = Row(**fields)
    row.work = fields["work"] and Work(**fields["work"])
    row.command = fields["command"] and Command(**fields["command"])
    return row
