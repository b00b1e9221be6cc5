model: wafer
wafer: {window: [0, 0, 8, 4], thickness: 20}
steps:
  - deposit: {material: oxide, thickness: 0.5}
  - directional_etch: {material: oxide, depth: 0.5}
  - isotropic_etch: {rates: {silicon: 1 um/min, oxide: 0}, time: 30 s, resolution: 0.1}
  - mask: {file: a.dxf, layer: 1/0, unit: mil}
output: {cutaway: {azimuth: 20, cut: x, at: [1, 1], translucent: [oxide], size: [400, 300]}}
--set steps.4=
