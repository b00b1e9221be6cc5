"""The least work of the kd-tree (cl/geometry/tree) and of reconstruction (cl/geometry/poisson)."""

import math
from typing import Any

from limits.model import Work

RAYS_IN_PACKET = 8
# Of a search for the nearest point: a typical depth, and the points in a typical leaf.
STEPS_TO_NEAREST = 16
POINTS_IN_LEAF = 16


def point_build(row: dict[str, Any]) -> Work:
    points, steps = row["points"], row["steps"]
    return Work(
        counted=f"{steps:.2g} steps of a point",
        # Doubles are read for the frame and for the floats, and the tree is written. The root's
        # points pass through memory; deeper nodes are taken to fit the cache.
        bytes_moved=2 * 24 * points + row["tree_bytes"] + 2 * 16 * points,
        bytes_held=24 * points + row["tree_bytes"],
        float64=(6 + 6) * points,  # bounds; shifting and scaling
        int32=(6 + 1) * steps,  # bounds; a side
    )


def triangle_build(row: dict[str, Any]) -> Work:
    points, triangles, steps = row["points"], row["triangles"], row["steps"]
    given = 24 * points + 12 * triangles
    return Work(
        counted=f"{steps:.2g} steps of a triangle",
        # As for points, with a copy of the mesh for the host, and boxes of 32 bytes.
        bytes_moved=24 * points + 2 * given + row["tree_bytes"] + 2 * 32 * triangles,
        bytes_held=2 * given + row["tree_bytes"],
        float64=(6 + 6) * points,
        float32=(12 + 26) * triangles,  # a box; the test for a sliver
        int32=(6 + 12) * steps,  # bounds; two sides of three planes, each compared and counted
        # Three corners are fetched for a box, and again for each leaf.
        scattered=3 * (triangles + row["references"]),
    )


def search(row: dict[str, Any]) -> Work:
    """The counts are of the cells that reach as near as the answer, which no search can skip."""
    queries, steps, references = row["queries"], row["steps"], row["references"]
    is_ray = row["triangles"] > 0
    # The tree is read once at most, since queries are taken in order of place.
    leaves = min((40 if is_ray else 16) * references, row["tree_bytes"] - inputs_in_tree(row))
    in_and_out = ((48 if is_ray else 24) + 12 * row["k"]) * queries
    work = Work(
        counted=f"{steps:.2g} nodes, {references:.2g} {'triangles' if is_ray else 'points'}",
        bytes_moved=leaves + in_and_out,
        bytes_held=leaves + in_and_out,
        # A node, and the query's coordinate on its axis. At best, a whole packet shares them.
        scattered=2 * steps / (RAYS_IN_PACKET if is_ray else 1),
    )
    if is_ray:
        # A node: two crossings, two comparisons. A triangle: 21 to shear it, 9 for its edges and 6
        # for their signs. A ray: its shear and inverse, and one hit.
        work.float32 = 6 * steps + 36 * references + 40 * queries
        work.divide32 = 7 * queries
        work.divide64 = 2 * queries
    else:
        # A node: the gap, its square, the sum, two comparisons. A point: its distance, compared.
        work.float32 = 6 * steps + 9 * references
        work.int32 = math.log2(math.factorial(row["k"])) * queries  # sorting the answers
        work.divide32 = row["k"] * queries
    return work


def inputs_in_tree(row: dict[str, Any]) -> int:
    """Bytes of vertices and corners, which these searches do not read."""
    return int(12 * (row["points"] + row["triangles"]))


def tree_work(row: dict[str, Any]) -> Work:
    """`row` is a line that bench_tree appends to BENCH_ROWS."""
    if row["task"] != "build":
        return search(row)
    return triangle_build(row) if row["triangles"] else point_build(row)


def reconstruction_work(summary: dict[str, Any]) -> Work:
    """`summary` is what surfsim reconstruct prints, for given normals and no merging."""
    points, vertices = summary["points"], summary["vertices"]
    # A surface has a vertex for each cell that it crosses, and a third more in the depths above.
    cells = vertices * 4 / 3
    patches = cells * -math.expm1(-points / vertices)  # the cells that hold a sample
    nodes = 3 * 4 * cells  # it crosses 16 cells of a brick of 64, and the band is 3 bricks thick
    sweeps = 12
    tree_steps = points * math.log2(max(points / POINTS_IN_LEAF, 1))  # for the vertices' distances
    return Work(
        counted=f"{points:.2g} samples, {nodes:.2g} nodes",
        # A sample is read, written as a patch, sorted in 4 passes, gathered and merged. A node is
        # assembled into 3 words, and a sweep reads 4 and writes 1. The mesh is written.
        bytes_moved=(48 + 32 + 4 * 16 + 64 + 32) * points
        + (12 + 20 * sweeps) * nodes
        + (32 + 24) * vertices,
        bytes_held=16 * nodes,
        float64=30 * points,
        # A patch: 10 for each of 25 neighbours, and 25 for each of its 64 nodes. A node: 8 products
        # for each of 3 interpolations, and 10 in a sweep.
        float32=20 * points
        + (250 + 1600) * patches
        + (24 + 10 * sweeps) * nodes
        + (6 * STEPS_TO_NEAREST + 9 * POINTS_IN_LEAF) * vertices,
        int32=7 * tree_steps,
        divide32=2 * nodes + vertices,
        divide64=3 * points,
        scattered=(2 * 4 + 1) * points + 25 * patches + 2 * STEPS_TO_NEAREST * vertices,
    )
