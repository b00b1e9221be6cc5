# A little of every kind of step, for the same-bits suite.
model: wafer
wafer:
  window: [0, 0, 12, 10]
  thickness: 12
  resolution: 0.5
  layers: [{material: oxide, depth: 6, thickness: 2}]
steps:
  - mask: {polygons: [[[2, 2], [9, 1.5], [10, 8], [3, 7.5]]], material: resist, thickness: 2}
  - bosch: {cycles: 4, depth_per_cycle: {from: 1, to: 0.8}, selectivity: 40}
  - deposit: {material: nitride, thickness: 1.5}
  - directional_etch: {material: nitride, depth: 2, ion_exponent: 1000}
  - wet_etch: {etchant: KOH, depth: 3}
  - isotropic_etch: {rates: {oxide: 1 um/min, silicon: 0.2 um/min}, time: 1 min}
output:
  cutaway: {rows: 200, translucent: [resist]}
