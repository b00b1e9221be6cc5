#!/usr/bin/env python3
"""CPU time and peak memory of the whole command as it refuses files far past the limits."""

import argparse
import gzip
import json
import os
import struct
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Iterator
from pathlib import Path

DEEP, SIDE, CELLS = 10_000, 100_000, 10**10
TARGET_S, TARGET_MB = 1.0, 200.0
FIXTURES = Path(__file__).resolve().parents[1] / "tests/checkpoint/format-1"

# What it is, the files to write, the command's arguments, and a part of its message.
Case = tuple[str, dict[str, str | bytes], list[str], str]
RUN = ["run", "r.yaml", "--out=out"]


def gds(levels: int, side: int) -> bytes:
    """Each cell is a square array of the one before."""

    def record(kind: int, data: bytes = b"") -> bytes:
        return struct.pack(">HH", 4 + len(data), kind) + data

    units = bytes.fromhex("3e4189374bc6a7f03944b82fa09b5a54")
    data = record(0x0002, b"\2X") + record(0x0305, units)
    for cell in range(levels + 1):
        if cell == 0:
            body = record(0x0800) + record(0x0D02, b"\0\1")
            body += record(0x1003, struct.pack(">6i", 0, 0, 7, 0, 0, 7))
        else:
            body = record(0x0B00) + record(0x1206, b"%08d" % (cell - 1))
            body += record(0x1302, struct.pack(">HH", side, side))
            body += record(0x1003, struct.pack(">6i", 0, 0, 65536, 0, 0, 65536))
        data += record(0x0502) + record(0x0606, b"%08d" % cell) + body
        data += record(0x1100) + record(0x0700)
    return data + record(0x0400)


def dxf(levels: int, side: int) -> str:
    """Likewise, with blocks."""
    words = "0 SECTION 2 BLOCKS 0 BLOCK 2 0 0 CIRCLE 40 1 "
    for block in range(levels):
        words += f"0 ENDBLK 0 BLOCK 2 {block + 1} 0 INSERT 2 {block} 70 {side} 71 {side} 44 9 45 9 "
    words += f"0 ENDBLK 0 ENDSEC 0 SECTION 2 ENTITIES 0 INSERT 2 {levels} 0 ENDSEC "
    return words.replace(" ", "\n")


def png() -> bytes:
    header = b"IHDR" + struct.pack(">IIBBBBB", SIDE, SIDE, 1, 0, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in (header, b"IDAT" + zlib.compress(bytes(SIDE)), b"IEND")
    )


def tiff() -> bytes:
    """One packed strip, with a scale and a tie point."""
    longs = {256: SIDE, 257: SIDE, 258: 8, 259: 32773, 262: 1, 273: 80, 278: SIDE, 279: 2}
    tags = [(tag, 4, 1, value) for tag, value in longs.items()]
    tags += [(33550, 12, 3, 8), (33922, 12, 6, 32)]
    data = b"II*\0" + struct.pack("<I9d", 82, 10, 10, *[0] * 7) + b"\x81\x42"
    data += struct.pack("<H", len(tags)) + b"".join(struct.pack("<HHII", *tag) for tag in tags)
    return data + bytes(4)


def npy(shape: str) -> bytes:
    header = f"{{'descr': '<f4', 'fortran_order': False, 'shape': {shape}, }}\n".encode()
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header


def checkpoint() -> bytes:
    """A true one with a false count of the recipe's values, and a checksum to match."""
    data = bytearray((FIXTURES / "tectonics.bin").read_bytes()[:-4])
    (count,) = struct.unpack("<I", data[-4:])
    start = 12
    for tag, length in struct.iter_unpack("<4sQ", data[-4 - 12 * count : -4]):
        if tag == b"INPT":
            data[start : start + 8] = struct.pack("<Q", CELLS)
        start += length
    return bytes(data) + struct.pack("<I", zlib.crc32(data))


def grid(side: int) -> str:
    return f"ncols {side}\nnrows {side}\nxllcorner 0\nyllcorner 0\ncellsize 10\n" + "1 " * 9


def mask_cases() -> Iterator[Case]:
    files: list[tuple[str, str, str | bytes, str]] = [
        ("GDSII, array of 10^12", "a.gds", gds(2, 1000), "the limit is"),
        ("GDSII, nested", "a.gds", gds(DEEP, 1), "deep"),
        ("DXF, array of 10^12", "a.dxf", dxf(2, 1000), "the limit is"),
        ("DXF, nested", "a.dxf", dxf(DEEP, 1), "deep"),
        ("PNG, 10^10 pixels", "a.png", png(), "limit"),
    ]
    for what, name, content, cause in files:
        mask = {"file": name} | ({"pixel_size": 1} if name == "a.png" else {})
        recipe = json.dumps({"model": "wafer", "steps": [{"mask": mask}]})
        yield what, {name: content, "r.yaml": recipe}, RUN, cause


def map_cases() -> Iterator[Case]:
    lava = "model: lava\nterrain: a\nvents: [{file: v.json, rate: {constant: 1, duration: 1 h}}]"
    rasters: dict[str, str | bytes] = {
        "ASCII grid": grid(SIDE),
        "gzipped grid": gzip.compress(grid(SIDE).encode()),
        "GeoTIFF": tiff(),
    }
    for what, content in rasters.items():
        yield f"{what}, 10^10 cells", {"a": content, "r.yaml": lava}, RUN, "100000"
    yield "GeoJSON, nested", {"a": grid(3), "v.json": "[" * DEEP, "r.yaml": lava}, RUN, "deeply"
    hazard = "model: lava_hazard\nterrain: a\nclasses: []\nvents: [{grid: a, spacing: 0.0003}]"
    yield "hazard map, 10^10 vents", {"a": grid(3), "r.yaml": hazard}, RUN, "1e+10 vents"


def mesh_cases() -> Iterator[Case]:
    ply = f"ply\nformat ascii 1.0\nelement vertex {CELLS}\n"
    ply += "".join(f"property float {axis}\n" for axis in "xyz") + "end_header\n0 0 0\n"
    surfaces: list[tuple[str, str, str | bytes]] = [
        ("PLY, 10^10 points", "a.ply", ply),
        ("STL, 4e9 triangles", "a.stl", bytes(80) + b"\xff" * 4 + bytes(50)),
        ("PTS, 10^10 points", "a.pts", f"{CELLS}\n0 0 0\n"),
    ]
    for what, name, content in surfaces:
        yield what, {name: content}, ["compare", name, name], "cut off"
    vtu = '<VTKFile type="UnstructuredGrid"><UnstructuredGrid>'
    piece = f'<Piece NumberOfPoints="4" NumberOfCells="{CELLS}"/></UnstructuredGrid></VTKFile>'
    gmsh = f"$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n{CELLS}\n"
    for what, name, text, cause in [
        ("Gmsh, 10^10 nodes", "a.msh", gmsh, "nodes"),
        ("TetGen, 10^10 nodes", "a.node", f"{CELLS} 3 0 0\n", "nodes"),
        ("VTU, 10^10 cells", "a.vtu", vtu + piece, "cells"),
        ("VTU, nested", "a.vtu", vtu + "<a>" * DEEP, "deep"),
    ]:
        recipe = f"{{model: tectonics, mesh: {name}, rheology: elastic, rocks: {{a: }}, steps: 1}}"
        yield what, {name: text, "a.ele": "1 4 0\n1 1 2 3 4\n", "r.yaml": recipe}, RUN, cause


def pass_cases() -> Iterator[Case]:
    source = "pass copy(in float a[], out float b) {{ b = {}; }}"
    arguments = ["pass", "a.pass", "--array=a=a.npy", "--out=out"]
    nested = "(" * DEEP + "1" + ")" * DEEP
    yield "pass, nested", {"a.pass": source.format(nested)}, arguments, "deep"
    for what, shape, cause in [("10^10 cells", f"({CELLS},)", "cut"), ("nested", nested, "header")]:
        yield f".npy, {what}", {"a.pass": source.format(1), "a.npy": npy(shape)}, arguments, cause


def recipe_cases() -> Iterator[Case]:
    yield "YAML, nested", {"r.yaml": "[" * DEEP}, RUN, "deeply"
    wafer = "model: wafer\nwafer: {window: [0, 0, 1e5, 1e5], resolution: 1}\n"
    wafer += "steps: [{wet_etch: {etchant: KOH, depth: 5}}]"
    yield "wafer, 10^10 cells a layer", {"r.yaml": wafer}, RUN, "resolution"
    sweep = ["sweep", *RUN[1:], "--vary=wafer.thickness=1..1e12:1"]
    yield "sweep, 10^12 cases", {"r.yaml": wafer}, sweep, "cases"
    box = "sim.max_steps = 1\nsim.output_step_interval = 1\nmat.rheology_type = elastic\n"
    box += "[mesh]\nxlength = 2e3\nylength = 1e3\nzlength = 1e3\nresolution = "
    run = ["run", "a.cfg", "--out=out"]
    yield ".cfg, 10^10 elements", {"a.cfg": box + "1"}, run, "1e+10 elements"
    yield ".cfg, nested", {"a.cfg": box + "[" * DEEP + "1" + "]" * DEEP}, run, "resolution"
    resumed: dict[str, str | bytes] = {"a.cfg": box + "500", "out/checkpoint.bin": checkpoint()}
    yield "checkpoint, count of 10^10", resumed, [*run, "--resume"], "count"


def measure(tool: Path, case: Case) -> bool:
    what, files, arguments, cause = case
    with tempfile.TemporaryDirectory() as folder:
        for name, content in files.items():
            path = Path(folder, name)
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        log = Path(folder, "log")
        with log.open("w") as errors:
            child = subprocess.Popen([tool, *arguments], cwd=folder, stderr=errors)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        message = log.read_text().strip()
    seconds, megabytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6
    is_refused = child.returncode == 2 and cause in message
    print(f"{what:28} {seconds:5.2f} s {megabytes:5.0f} MB", "" if is_refused else message)
    return is_refused and seconds < TARGET_S and megabytes < TARGET_MB


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--surfsim", type=Path, default=Path("build/surfsim"))
    tool = parser.parse_args().surfsim.resolve()
    groups = (mask_cases, map_cases, mesh_cases, pass_cases, recipe_cases)
    results = [measure(tool, case) for group in groups for case in group()]
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
