"""Every benchmark, in the order in which run_all.py runs them."""

from dataclasses import dataclass


@dataclass
class Benchmark:
    group: str
    name: str
    command: str  # a script in bench/, or a program that is built from there
    needs: tuple[str, ...] = ()  # environment variables


DATA = "SURFSIM_DATA"
VIENNAPS = "VIENNAPS_PYTHONS"
SCIARA = "SCIARA_REFERENCE"
DYNEARTHSOL = "DYNEARTHSOL"

BENCHMARKS = [
    # The machine's rates come first, since every row's limit needs them.
    Benchmark("peers", "machine", "bench_machine"),
    Benchmark("peers", "wet-etch", "viennaps_wet_etch.py", (VIENNAPS,)),
    Benchmark("peers", "bosch", "viennaps_bosch.py", (VIENNAPS,)),
    Benchmark("peers", "lava", "sciara_lava.py etna", (SCIARA, DATA)),
    Benchmark("peers", "lava-vents", "sciara_lava.py vents", (SCIARA, DATA)),
    Benchmark("peers", "tectonics", "dynearthsol_speed.py", (DYNEARTHSOL, DATA)),
    Benchmark("peers", "kd-tree", "kd_tree.sh", ("PEERS",)),
    Benchmark("peers", "reconstruction", "open3d_poisson.py", ("OPEN3D_PYTHON",)),
    Benchmark("scaling", "passes", "bench_pass"),
    Benchmark("scaling", "passes-checked", "pass/checked.sh {build}"),
    Benchmark("scaling", "wet-scaling", "bench_wet_etch scaling"),
    Benchmark("scaling", "wet-large", "bench_wet_etch large"),
    Benchmark("scaling", "wet-bricks", "bench_wet_etch bricks"),
    Benchmark("scaling", "wet-trees", "bench_wet_etch trees"),
    Benchmark("scaling", "dry-scaling", "bench_dry_etch scaling"),
    Benchmark("scaling", "dry-comb", "bench_dry_etch comb"),
    Benchmark("scaling", "dry-savings", "bench_dry_etch savings"),
    Benchmark("scaling", "mesh", "mesh"),
    Benchmark("scaling", "lava-large", "sciara_lava.py large", (DATA,)),
    Benchmark(
        "scaling",
        "lava-hazard",
        "lava_hazard.py --set=precision=single --one-thread-eruptions=200",
        (DATA,),
    ),
    Benchmark("scaling", "tectonic-sizes", "bench_tectonics sizes"),
    Benchmark("scaling", "tectonic-gains", "bench_tectonics gains"),
    Benchmark("waits", "refusals", "refusals.py"),
    *(
        Benchmark("waits", f"cancel-{part}", f"bench_cancel_{part}")
        for part in ("wafer", "runs", "geometry", "files", "recipes")
    ),
    Benchmark("accuracy", "plots", "validation.py --out={out}", (DATA,)),
    Benchmark("accuracy", "bosch-fits", "fit_measured.py"),
    Benchmark("accuracy", "rifts", "bench_rift"),
    Benchmark(
        "accuracy",
        "tectonic-models",
        "dynearthsol_shipped.py",
        (DYNEARTHSOL, "DYNEARTHSOL_MODELS"),
    ),
]
