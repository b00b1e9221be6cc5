"""Runs every benchmark, and prints our time beside the peer's, the target and the machine's limit.

It writes results.json, and each benchmark's own output, into --out. What an earlier run left there
stays in the table until that benchmark runs again. A benchmark that lacks its peer or its data is
skipped, saying so. The exit status is 1 if one fails or a target is missed. Keep the machine idle.
"""

import argparse
import json
import os
import platform
import re
import subprocess
import sys
import time
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from catalogue import BENCHMARKS, Benchmark
from rows import Row, row_from
from table import command_table, judged, markdown, speed_table
from tree_rows import tree_row

BENCH = Path(__file__).resolve().parent


@dataclass
class Folders:
    build: Path
    out: Path

    def command(self, benchmark: Benchmark) -> list[str]:
        program, *words = benchmark.command.split()
        arguments = [word.format(build=self.build, out=self.out) for word in words]
        if program.endswith(".py"):
            tool = f"--surfsim={self.build / 'surfsim'}"
            return [sys.executable, str(BENCH / program), tool, *arguments]
        folder = BENCH if program.endswith(".sh") else self.build / "bench"
        return [str(folder / program), *arguments]

    def file(self, benchmark: Benchmark, suffix: str) -> Path:
        return self.out / f"{benchmark.name}.{suffix}"


def run(benchmark: Benchmark, folders: Folders) -> None:
    print(f"{benchmark.name}: ", end="", file=sys.stderr, flush=True)
    rows, outcome = folders.file(benchmark, "rows"), folders.file(benchmark, "outcome")
    if unset := [name for name in benchmark.needs if not os.environ.get(name)]:
        print(f"skipped; set {' and '.join(unset)}", file=sys.stderr)
        return
    outcome.unlink(missing_ok=True)
    rows.write_text("")
    environment = os.environ | {"BENCH_ROWS": str(rows), "BUILD": str(folders.build)}
    started, began_s = datetime.now(UTC), time.perf_counter()
    with folders.file(benchmark, "log").open("w") as log:
        try:
            command = folders.command(benchmark)
            status = subprocess.call(command, env=environment, stdout=log, stderr=log)
        except OSError as error:
            print(error, file=log)
            status = 1
    seconds = time.perf_counter() - began_s
    report = {"passed": status == 0, "started": f"{started:%FT%TZ}", "seconds": seconds}
    outcome.write_text(json.dumps(report))
    verdict = "done" if status == 0 else f"FAILED, see {folders.file(benchmark, 'log')},"
    print(f"{verdict} in {seconds:.0f} s", file=sys.stderr)


def rows_of(benchmark: Benchmark, folders: Folders) -> list[Row]:
    lines = folders.file(benchmark, "rows").read_text(encoding="utf-8").splitlines()
    read = tree_row if benchmark.name == "kd-tree" else row_from
    return [read(json.loads(line)) for line in lines]


def processor() -> str:
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return named[1] if named else platform.machine()


def gather(folders: Folders) -> dict[str, Any]:
    rates = None
    entries, outcomes = [], {}
    for benchmark in BENCHMARKS:
        if not folders.file(benchmark, "outcome").exists():
            continue
        outcome = json.loads(folders.file(benchmark, "outcome").read_bytes())
        output = folders.file(benchmark, "log").read_text(encoding="utf-8", errors="replace")
        outcomes[benchmark.name] = outcome | {"output": output}
        if benchmark.name == "machine" and outcome["passed"]:
            rates = json.loads(output)
        entries += [judged(row, rates) for row in rows_of(benchmark, folders)]
    return {"processor": processor(), "rates": rates, "rows": entries, "benchmarks": outcomes}


def summary(results: dict[str, Any]) -> str:
    def line(benchmark: Benchmark) -> list[str]:
        outcome = results["benchmarks"].get(benchmark.name)
        if not outcome:
            return [benchmark.name, "not run", ""]
        verdict = "done" if outcome["passed"] else "FAILED"
        return [benchmark.name, verdict, f"{outcome['seconds']:.0f}"]

    ran = markdown(["Benchmark", "Outcome", "Seconds"], [line(each) for each in BENCHMARKS])
    return "\n\n".join([ran, command_table(results["rows"]), speed_table(results["rows"])])


def main() -> int:
    groups: dict[str, list[str]] = {}
    for benchmark in BENCHMARKS:
        groups.setdefault(benchmark.group, []).append(benchmark.name)
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="\n".join(f"{group}: {', '.join(names)}" for group, names in groups.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("names", nargs="*", metavar="NAME", help="a group or a benchmark")
    parser.add_argument("--build", type=Path, default=BENCH.parent / "build")
    parser.add_argument("--out", type=Path, help="default: bench-results in the build folder")
    parser.add_argument("--json", action="store_true", help="print results.json, not the tables")
    args = parser.parse_args()
    known = [*groups, *(benchmark.name for benchmark in BENCHMARKS)]
    if unknown := [name for name in args.names if name not in known]:
        parser.error(f"there is no {unknown[0]!r}; choose from {', '.join(known)}")
    if not (args.build / "surfsim").exists():
        parser.error(f"{args.build} holds no surfsim; build first, or give --build")
    folders = Folders(args.build.resolve(), (args.out or args.build / "bench-results").resolve())
    folders.out.mkdir(parents=True, exist_ok=True)

    for benchmark in BENCHMARKS:
        if not args.names or {benchmark.name, benchmark.group} & set(args.names):
            run(benchmark, folders)
    results = gather(folders)
    text = json.dumps(results, indent=1, ensure_ascii=False)
    (folders.out / "results.json").write_text(text + "\n", encoding="utf-8")
    print(text if args.json else summary(results))
    passed = all(outcome["passed"] for outcome in results["benchmarks"].values())
    return 0 if passed and all(row["meets_target"] for row in results["rows"]) else 1


if __name__ == "__main__":
    sys.exit(main())
