"""Reconstruct points with Open3D's screened Poisson; open3d_poisson.py runs this.

It needs an interpreter that has the open3d package. It writes peer.json and vertices.npy.
"""

import argparse
import json
import time
from pathlib import Path

import numpy as np
import open3d


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("points", type=Path)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--depth", type=int, required=True)
    parser.add_argument("--threads", type=int, required=True)
    args = parser.parse_args()

    cloud = open3d.io.read_point_cloud(str(args.points))
    start = time.perf_counter()
    # This scale gives it the cube, and so the cells, that surfsim has.
    mesh, _ = open3d.geometry.TriangleMesh.create_from_point_cloud_poisson(
        cloud, depth=args.depth, scale=1.25, n_threads=args.threads
    )
    report = {"seconds": time.perf_counter() - start, "version": open3d.__version__}
    open3d.io.write_triangle_mesh(str(args.out / "peer.ply"), mesh)
    np.save(args.out / "vertices.npy", np.asarray(mesh.vertices))
    (args.out / "peer.json").write_text(json.dumps(report), encoding="utf-8")


if __name__ == "__main__":
    main()
