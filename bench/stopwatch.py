"""Usage: stopwatch.py LOG COMMAND...  Prints the command's wall seconds and peak MiB.

A child's peak starts from its parent's, so this process stays small.
"""

import os
import sys
import time

log = os.open(sys.argv[1], os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o644)
to_log = [(os.POSIX_SPAWN_DUP2, log, stream) for stream in (1, 2)]
start = time.perf_counter()
try:
    child = os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ, file_actions=to_log)
except OSError as error:
    sys.exit(str(error))
_, status, usage = os.wait4(child, 0)
print(time.perf_counter() - start, usage.ru_maxrss / 1024)
sys.exit(status != 0)
