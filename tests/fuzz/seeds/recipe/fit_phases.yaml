model: wafer
wafer: {window: [0, 0, 8, 1], thickness: 100}
steps:
  - mask: {polygons: [[[0, 0], [4, 0], [4, 3]]], material: oxide, thickness: 1}
  - bosch: {cycles: 9, phases: [{etch: {time: 7 s, rates: {silicon: {neutral: 0.05}, oxide: {ion: 0}}}}]}
--vary
