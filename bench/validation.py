"""Runs the cases that docs/validation.md plots, draws them, and prints their figures.

It needs matplotlib, meshio, numpy and tifffile, and SURFSIM_DATA must name the folder that holds
etna-2006 and dynearthsol. Sato's rates are those of doi:10.1016/S0924-4247(97)01658-0, second hand.
"""

import argparse
import io
import json
import math
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import fit_measured
import matplotlib.pyplot as plt
import meshio
import numpy as np
import tifffile
from comparison import ROOT
from open3d_poisson import SHAPES, Floats
from PIL import Image
from sciara_lava import DATA, ETNA, etna_placing, read_grid

PLANES = ["100", "310", "210", "530", "320", "540", "110", "331", "221", "111", "211", "311"]
# By wt% of KOH, at 70 °C.
SATO_UM_PER_MIN = {
    30: [0.797, 1.456, 1.561, 1.556, 1.543, 1.512, 1.455, 1.160, 0.714, 0.005, 1.319, 1.436],
    40: [0.599, 1.088, 1.233, 1.280, 1.287, 1.287, 1.293, 0.800, 0.544, 0.009, 0.950, 1.067],
    50: [0.539, 0.757, 0.959, 1.033, 1.013, 0.914, 0.870, 0.489, 0.322, 0.009, 0.631, 0.746],
}
MEASURED_CORNER_RATIO = 1.46
MEASURED = {"marker": "o", "linestyle": "", "markerfacecolor": "none", "markersize": 8}
SIMULATED = {"marker": ".", "linestyle": ""}
EXACT = {"linewidth": 1}


@dataclass
class Tool:
    surfsim: Path
    folder: Path

    def call(self, *arguments: str | Path) -> str:
        done = subprocess.run([self.surfsim, *arguments], capture_output=True, text=True)
        if done.returncode != 0:
            sys.exit(done.stderr)
        return done.stdout

    def run(self, recipe: Path | dict[str, Any], *overrides: str) -> Any:
        """Gives the summary, and leaves the other results in `folder`."""
        if isinstance(recipe, dict):
            (self.folder / "recipe.yaml").write_text(json.dumps(recipe))
            recipe = self.folder / "recipe.yaml"
        self.call("run", recipe, "--out", self.folder, *(f"--set={o}" for o in overrides))
        return json.loads((self.folder / "summary.json").read_bytes())

    def etch(self, wafer: dict[str, Any], *steps: dict[str, Any]) -> Any:
        wafer = {"resolution": 1, **wafer}
        return self.run({"model": "wafer", "wafer": wafer, "steps": steps}, "output.cutaway=false")

    def raster(self, name: str) -> Floats:
        return tifffile.imread(self.folder / name).astype(np.float64)


def label(axes: Any, title: str, x: str, y: str, **legend: Any) -> None:
    axes.set(title=title, xlabel=x, ylabel=y)
    if axes.get_legend_handles_labels()[0]:
        axes.legend(frameon=False, **legend)


def key(axes: Any, name: str, style: dict[str, Any]) -> None:
    """Adds an entry to the legend that explains a style in every colour."""
    axes.plot([], [], color="0.3", label=name, **style)


def blanket_rate(tool: Tool, plane: str, concentration: int) -> float:
    """In µm/min. The etch is deep, so that the first layer's start counts for little."""
    wafer = {"orientation": [int(index) for index in plane], "window": [0, 0, 13, 13]}
    bath = {"etchant": "KOH", "concentration": concentration, "temperature": 70}
    summary = tool.etch(wafer | {"thickness": 160}, {"wet_etch": bath | {"depth": 150}})
    return float(-60 * tool.raster("height.tif").mean() / summary["process"][0]["time_s"])


def plot_plane_rates(tool: Tool, axes: Any) -> None:
    names = [f"({plane})" for plane in PLANES]
    for concentration, measured in SATO_UM_PER_MIN.items():
        simulated = [blanket_rate(tool, plane, concentration) for plane in PLANES]
        print(f"KOH {concentration} wt%, µm/min:", *(f"{rate:.4f}" for rate in simulated))
        (line,) = axes.plot(names, simulated, ".-", label=f"{concentration} wt%", **EXACT)
        axes.plot(names, measured, color=line.get_color(), **MEASURED)
    key(axes, "simulated", {"marker": ".", **EXACT})
    key(axes, "measured by Sato et al.", MEASURED)
    axes.tick_params(axis="x", labelrotation=90)
    label(axes, "Blanket wafers in KOH at 70 °C", "plane", "rate, µm/min", ncols=2)


def plot_corners(tool: Tool, axes: Any) -> None:
    mesa = {"polygons": [[[-9, -9], [72, -9], [72, 72], [-9, 72]]], "drawn": "covered"}
    depths_um = np.arange(4, 33, 4)
    for name, source, adjustment in (
        ("the preset", "from the plane rates", {}),
        ("corner_undercut: 1.46", "measured", {"corner_undercut": MEASURED_CORNER_RATIO}),
    ):
        retreats_um = []
        for depth_um in depths_um.tolist():
            bath = {"etchant": "KOH", "depth": depth_um, **adjustment}
            summary = tool.etch({"window": [0, 0, 110, 110]}, {"mask": mesa}, {"wet_etch": bath})
            retreats_um.append(summary["openings"][0]["max_underetch_um"])
        ratio = summary["process"][1]["corner_undercut"]
        print(f"Corners with {name}, µm:", *(f"{retreat:.1f}" for retreat in retreats_um))
        (line,) = axes.plot(
            [0, 33], [0, 33 * ratio], label=f"{ratio:.2f} × depth, {source}", **EXACT
        )
        axes.plot(depths_um, retreats_um, "o", color=line.get_color(), label=f"simulated, {name}")
    label(axes, "A convex corner in KOH at 30 wt%", "depth, µm", "retreat along the diagonal, µm")


def plot_lag(tool: Tool, axes: Any) -> None:
    options = argparse.Namespace(surfsim=tool.surfsim, fine=False, set=[])
    for series in fit_measured.SERIES:
        widths_um = list(series.depths_um)
        summary = fit_measured.fit(options, series, (widths_um[0], widths_um[-1]))
        errors = (f"{fit_measured.error_percent(point):+.1f}" for point in summary["points"])
        print(f"{series.name}: {fit_measured.describe(summary)}; errors, %:", *errors)
        depths_um = [point["simulated"] for point in summary["points"]]
        (line,) = axes.semilogx(widths_um, depths_um, ".-", label=series.name, **EXACT)
        axes.plot(widths_um, list(series.depths_um.values()), color=line.get_color(), **MEASURED)
    key(axes, "simulated", {"marker": ".", **EXACT})
    key(axes, "measured", MEASURED)
    axes.set_xticks([3, 10, 30, 100], ["3", "10", "30", "100"])
    axes.set_ylim(0, 108)
    label(axes, "Lag, fitted to each series' two ends", "trench width, µm", "depth, µm", ncols=2)


def central_flux(tool: Tool, is_hole: bool, particle: str, aspect: float) -> float:
    """How far the middle of the floor sinks under a thick mask, over how far an open field does."""
    radius, open_depth = 20, 0.25
    turns = np.linspace(0, 2 * math.pi, 256, endpoint=False)
    circle = radius * np.column_stack([np.cos(turns), np.sin(turns)])
    strip = [[-radius, -9], [radius, -9], [radius, 9], [-radius, 9]]
    mask = {"polygons": [circle.tolist() if is_hole else strip], "thickness": 2 * radius * aspect}
    rates = {"silicon": {particle: open_depth}, "nitride": {}}
    phases = [{"etch": {"time": "1 s", "rates": rates}}]
    tool.etch(
        {"window": [0, 0, 24, 24 if is_hole else 4], "thickness": 8},
        {"mask": mask},
        {"bosch": {"cycles": 1, "transport": "direct", "rays": 1024, "phases": phases}},
    )
    return float(-tool.raster("height.tif")[-3:, :3].mean() / open_depth)


def plot_fluxes(tool: Tool, axes: Any) -> None:
    aspects, smooth = np.array([0.5, 1, 2, 5, 10]), np.geomspace(0.4, 12)
    # Each closed form is of the half-angle that the opening subtends at the middle of the floor.
    for name, is_hole, particle, exact in (
        ("ions in a hole", True, "ion", lambda angle: 1 - np.cos(angle) ** 1001),
        ("neutrals in a trench", False, "neutral", np.sin),
        ("neutrals in a hole", True, "neutral", lambda angle: np.sin(angle) ** 2),
    ):
        fluxes = np.array([central_flux(tool, is_hole, particle, aspect) for aspect in aspects])
        errors = 100 * (fluxes / exact(np.arctan(0.5 / aspects)) - 1)
        print(f"Direct {name}, errors in %:", *(f"{error:+.1f}" for error in errors))
        (line,) = axes.loglog(smooth, exact(np.arctan(0.5 / smooth)), label=name, **EXACT)
        axes.plot(aspects, fluxes, "o", color=line.get_color())
    key(axes, "simulated; lines are exact", {"marker": "o", "linestyle": ""})
    axes.set_xticks(aspects, [f"{aspect:g}" for aspect in aspects])
    label(
        axes,
        "Direct flux at the middle of a floor",
        "depth over width",
        "etch over an open field's",
    )


def reference_flow(step: int) -> Floats:
    stem = ETNA.parent / f"expected/2006_{step:012}"
    return read_grid(f"{stem}_Thickness.asc.gz") + read_grid(
        f"{stem}_SolidifiedLavaThickness.asc.gz"
    )


def plot_lava_cells(tool: Tool, axes: Any) -> None:
    for step, name in ((16000, "the end"), (4000, "step 4,000")):
        tool.run(Path(f"{ETNA}.cfg"), "precision=double", f"steps={step}")
        ours, theirs = tool.raster("thickness.tif"), reference_flow(step)
        covered = (ours > 0) | (theirs > 0)
        differences = (ours - theirs)[covered]
        rms, worst = np.sqrt(np.mean(differences**2)), abs(differences).max()
        print(f"Etna at {name}: thickness differs by {rms:.2g} m rms, {worst:.2g} at worst")
        axes.plot(theirs[covered], ours[covered], ".", markersize=2, label=name)
    label(axes, "Thickness of each cell", "SCIARA-fv2, m", "libsurfsim, m", markerscale=4)


def plot_lava_map(tool: Tool, axes: Any) -> None:
    summary = tool.run(Path(f"{ETNA}.cfg"), "precision=double")
    print(f"Etna: fitness {summary['fitness']:.3f}, {summary['covered_cells']} cells")
    ours, cell_km = tool.raster("thickness.tif"), etna_placing()[2] / 1000
    extent = (0, cell_km * ours.shape[1], 0, cell_km * ours.shape[0])
    thickness = np.ma.masked_equal(ours, 0)
    image = axes.imshow(thickness, extent=extent, cmap="YlOrRd", interpolation="nearest", vmin=-1)
    plt.colorbar(image, label="libsurfsim's thickness, m", shrink=0.8).ax.set_ylim(bottom=0)
    for name, flow, colour, width in (
        ("SCIARA-fv2's outline", reference_flow(16000), "black", 0.5),
        ("the mapped flow", read_grid(f"{ETNA}_RealEvent.asc"), "C0", 1.2),
    ):
        axes.contour(
            flow > 0, [0.5], extent=extent, origin="upper", colors=colour, linewidths=width
        )
        axes.plot([], [], color=colour, linewidth=width, label=name)
    axes.set(xlim=(0.5, extent[1]), ylim=(0.4, 3.1))
    label(axes, "Etna, July 2006", "east, km", "north, km", loc="lower left")


def cube_stresses(tool: Tool, **recipe: Any) -> Floats:
    """The mean stress in MPa of a cube of 1 m, at the start and every 100 of 2,000 steps."""
    cube = {"box": {"size": [1, 1, 1], "resolution": 1}, "remeshing": {"method": "none"}}
    clock = {"steps": 2000, "frames": {"every": 100}}
    tool.run({"model": "tectonics", "gravity": 0, **cube, **clock, **recipe})
    frames = (meshio.read(path) for path in sorted(tool.folder.glob("frames/*.vtu")))
    return np.array([frame.cell_data["stress"][0].mean(axis=0) / 1e6 for frame in frames])


def plot_oedometer(tool: Tool, axes: Any) -> None:
    modulus_mpa, cohesion_mpa, angle_deg = 200, 1, 10
    rock = dict.fromkeys(("bulk_modulus", "shear_modulus"), f"{modulus_mpa} MPa")
    rock |= {
        "cohesion": f"{cohesion_mpa} MPa",
        "friction": f"{angle_deg}",
        "dilation": f"{angle_deg}",
    }
    stresses = cube_stresses(
        tool,
        rheology="elasto-plastic",
        rocks={"rock": rock},
        walls={"x1": {"x": "-1e-5 m/s"}, "bottom": "sliding", "top": "sliding"},
        solver={"time_step": "1 s"},
    )
    # Hooke's law up to the yield point, and Mohr-Coulomb flow on two planes after it.
    axial, lateral = modulus_mpa * 7 / 3, modulus_mpa / 3
    n = math.tan(math.radians(45 + angle_deg / 2)) ** 2
    onset = 2 * cohesion_mpa * math.sqrt(n) / (axial - lateral * n)
    relief = (
        2 * (axial - lateral * n) ** 2 / ((axial + lateral) * n * n - 4 * lateral * n + 2 * axial)
    )
    shortening = np.linspace(0, 0.02, 201)
    strain = -np.log1p(-shortening)
    exact = axial * strain - relief * np.maximum(strain - onset, 0)
    print(f"Oedometer: {-stresses[-1, 0]:.5f} MPa, exactly {exact[-1]:.5f}")
    axes.plot(100 * shortening, exact, label="exact", **EXACT)
    axes.plot(100 * shortening[::10], -stresses[:, 0], color="C1", label="simulated", **SIMULATED)
    label(axes, "A confined cube yields", "shortening, %", "axial stress, MPa")


def plot_maxwell(tool: Tool, axes: Any) -> None:
    viscosity_pa_s, modulus_pa, rate_per_s = 1e22, 1e10, 1e-15
    stresses = cube_stresses(
        tool,
        rheology="maxwell",
        rocks={"rock": {"bulk_modulus": 1e12, "shear_modulus": modulus_pa}},
        viscosity=[viscosity_pa_s, viscosity_pa_s],
        walls={"x0": {"y": 0}, "x1": {"y": 0}, "bottom": "sliding", "top": "sliding"}
        | {"y0": {"x": 0, "y": 0}, "y1": {"x": f"{rate_per_s} m/s", "y": 0}},
        solver={"time_step": f"{viscosity_pa_s / modulus_pa / 500} s"},
    )
    times = np.linspace(0, 4, 201)
    exact = -viscosity_pa_s * rate_per_s * np.expm1(-times) / 1e6
    print(f"Maxwell: {stresses[-1, 3]:.5f} MPa, exactly {exact[-1]:.5f}")
    axes.plot(times, exact, label="exact", **EXACT)
    axes.plot(times[::10], stresses[:, 3], color="C1", label="simulated", **SIMULATED)
    label(
        axes,
        "A Maxwell solid is sheared",
        "time, in relaxation times",
        "shear stress, MPa",
        loc="lower right",
    )


def plot_fault(tool: Tool, axes: Any) -> None:
    case = DATA.resolve() / "dynearthsol/fault_ep"
    tool.run(case / "fault_ep.cfg", f"mesh.mesh_filename={case}/step0000.vtu")
    peer = meshio.read(case / "step2000_corrected.vtu")
    ours = meshio.read(tool.folder / "final.vtu")
    on_top = peer.point_data["boundary"].ravel() & 32 != 0
    worst_m = abs(ours.points - peer.points)[on_top, 2].max()
    print(f"The faulted plate's top differs by {worst_m:.2f} m at worst")
    for name, mesh, style in (("DynEarthSol", peer, MEASURED), ("libsurfsim", ours, SIMULATED)):
        axes.plot(mesh.points[on_top, 0] / 1000, mesh.points[on_top, 2], label=name, **style)
    label(axes, "The top of a faulted plate", "x, km", "height, m", loc="lower left")


def reconstruction_errors(tool: Tool, shape: str, depth: int) -> tuple[Floats, float]:
    """Each vertex's distance from the true surface, and the cell."""
    cloud = SHAPES[shape](np.random.default_rng(1), 500_000 >> 2 * (8 - depth), depth)
    points, mesh = tool.folder / "points.ply", tool.folder / "mesh.ply"
    cloud.write(points)
    summary = json.loads(tool.call("reconstruct", points, "--out", mesh, f"--depth={depth}"))
    body = mesh.read_bytes().split(b"end_header\n", 1)[1]
    vertices = np.frombuffer(body, "<f4", 4 * summary["vertices"]).reshape(-1, 4)[:, :3]
    return cloud.distance(vertices.astype(np.float64)), summary["resolution"]


def plot_convergence(tool: Tool, axes: Any) -> None:
    depths = [5, 6, 7, 8]
    for shape, colour in (("sphere", "C0"), ("box", "C3")):
        errors = [reconstruction_errors(tool, shape, depth)[0] for depth in depths]
        rms, worst = [np.sqrt(np.mean(e**2)) for e in errors], [abs(e).max() for e in errors]
        axes.semilogy(depths, worst, ".--", color=colour, label=f"{shape}, worst", **EXACT)
        axes.semilogy(depths, rms, ".-", color=colour, label=f"{shape}, rms", **EXACT)
    axes.set_xticks(depths)
    axes.set_ylim(top=0.2)
    label(
        axes, "Reconstruction of shapes 2 units across", "depth", "distance from the shape", ncols=2
    )


def plot_error_shares(tool: Tool, axes: Any) -> None:
    limits = np.geomspace(1e-4, 1, 200)
    for shape in SHAPES:
        errors, cell = reconstruction_errors(tool, shape, 8)
        cells = np.sort(abs(errors)) / cell
        print(f"{shape}: {np.sqrt(np.mean(cells**2)):.4f} cell rms, {cells[-1]:.3f} at worst")
        axes.semilogx(limits, 100 * np.searchsorted(cells, limits) / len(cells), label=shape)
    label(axes, "The errors at depth 8", "distance, in cells", "vertices that are nearer, %")


# Each picture's panels, with their shares of its width.
PICTURES = {
    "wet": {plot_plane_rates: 1.2, plot_corners: 1.0},
    "bosch": {plot_lag: 1.2, plot_fluxes: 1.0},
    "lava": {plot_lava_cells: 1.0, plot_lava_map: 2.0},
    "tectonics": {plot_oedometer: 1.0, plot_maxwell: 1.0, plot_fault: 1.3},
    "geometry": {plot_convergence: 1.0, plot_error_shares: 1.0},
}


def draw(name: str, surfsim: Path, out: Path) -> None:
    panels = PICTURES[name]
    figure, row = plt.subplots(
        1, len(panels), figsize=(10, 3.8), layout="constrained", width_ratios=list(panels.values())
    )
    for plot, axes in zip(panels, row, strict=True):
        with tempfile.TemporaryDirectory() as folder:
            plot(Tool(surfsim, Path(folder)), axes)
    picture = io.BytesIO()
    figure.savefig(picture, dpi=100)
    # A palette makes the file a third of the size.
    with Image.open(picture) as image:
        few_colours = image.convert("RGB").quantize(128, Image.Quantize.FASTOCTREE)
        few_colours.save(out / f"validation-{name}.png", optimize=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PICTURES, action="append", help="may be repeated")
    parser.add_argument("--out", type=Path, default=ROOT / "docs", help="default: docs/")
    parser.add_argument("--surfsim", type=Path, default=ROOT / "build/surfsim")
    args = parser.parse_args()
    names = args.only or list(PICTURES)
    for name, data in (("lava", "etna-2006"), ("tectonics", "dynearthsol")):
        if name in names and not (DATA / data).is_dir():
            parser.error(f"{DATA} has no {data}/: set SURFSIM_DATA, or choose others with --only")
    args.out.mkdir(parents=True, exist_ok=True)
    plt.rcParams.update({"font.size": 9, "axes.spines.top": False, "axes.spines.right": False})
    for name in names:
        draw(name, args.surfsim.resolve(), args.out)


if __name__ == "__main__":
    main()
