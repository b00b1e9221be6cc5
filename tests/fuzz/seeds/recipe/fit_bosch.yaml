model: wafer
wafer: {window: [0, 0, 8, 1], thickness: 100}
steps:
  - mask: {polygons: [[[0, 0], [4, 0], [4, 3]]], material: oxide, thickness: 1}
  - bosch: {cycles: 9, depth_per_cycle: {from: 0.3, to: 0.4}, selectivity: 90}
--vary
steps.2.bosch.depth_per_cycle=100 nm..1
steps.2.sticking
