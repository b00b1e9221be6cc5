model: wafer
wafer: {window: [0, 0, 6, 10], slice: {y: 5}, thickness: 6, resolution: 0.25}
steps:
  - mask: {polygons: [[[2, 0], [4, 0], [4, 10], [2, 10]]], material: resist, thickness: 1}
  - bosch: {cycles: 8, snapshots: 6}
  - strip: resist
  - isotropic_etch: {material: silicon, depth: 0.5}
output: {cutaway: false}
