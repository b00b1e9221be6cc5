"""Time examples/cantilever.yaml against ViennaPS, after showing that both etch the same shape.

At 2.5 µm a peer run takes minutes. comparison.py says how to name the peers.
"""

from comparison import ROOT, Case, Heights, bench_from_arguments, compare, within
from limits.wet_etch import work
from rows import Claim


def floor_depth_um(height: Heights) -> float:
    """At the middle of the floor that lies beyond the beam."""
    rows, columns = height.shape
    return -float(height[rows // 3, columns // 2])


def freed_beam_um(height: Heights, cell_um: float) -> float:
    """How much of the beam's centre line, from y = 50 to 300 µm, has no silicon touching it."""
    rows, columns = height.shape
    return cell_um * int((height[rows // 2 : rows * 11 // 12, columns // 2] < -cell_um / 10).sum())


def same_answer(ours: Heights, peer: Heights, cell_um: float) -> bool:
    """Compares two height maps.

    The floor is a plain (100) plane, so it must agree closely. The rest is looser: the peer's {111}
    walls lie some µm too deep, and it undercuts the beam less, since it interpolates between four
    plane rates and is 12 to 30 % slow on the planes in between. At 10 µm it is too coarse to agree.
    """
    depth = floor_depth_um(ours), floor_depth_um(peer)
    volume = [-height.sum() * cell_um**2 / 1e6 for height in (ours, peer)]
    freed = freed_beam_um(ours, cell_um), freed_beam_um(peer, cell_um)
    print(
        f"  surfsim and the peer: floor at {depth[0]:.2f} and {depth[1]:.2f} µm, "
        f"volume {volume[0]:.3f} and {volume[1]:.3f} million µm³, "
        f"beam freed over {freed[0]:g} and {freed[1]:g} of 250 µm"
    )
    gap = abs(ours - peer)
    beyond_beam = gap[: len(gap) * 5 // 12]
    verdicts = [
        within("floor difference", depth[0] - depth[1], cell_um / 2, "µm"),
        within("volume difference", 100 * (volume[0] / volume[1] - 1), 5, "%"),
        within("mean height difference, y > 350 µm", beyond_beam.mean(), 0.05 * depth[1], "µm"),
        within("mean height difference, whole window", gap.mean(), 0.1 * depth[1], "µm"),
    ]
    return all(verdicts)


def main() -> None:
    with bench_from_arguments(__doc__, cell_um=2.5, pitch_um=50) as bench:
        print(f"Cantilever in KOH: cells of {bench.cell_um:g} µm, {bench.threads} threads")
        case = Case(ROOT / "examples/cantilever.yaml", "viennaps_peer.py", same_answer)
        runs = compare(bench, case)
        runs.report(Claim("Wet etch", 250, work(bench.results, bench.surfsim.parent)))


if __name__ == "__main__":
    main()
