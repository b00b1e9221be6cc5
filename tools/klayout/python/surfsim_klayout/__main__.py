"""Starts the worker. This file is run by its path, by Python or by KLayout in batch mode."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from surfsim_klayout.worker import serve  # noqa: E402

serve()
