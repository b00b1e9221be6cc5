model: wafer
wafer: {slice: {y: 1}, layers: [{material: oxide, depth: 50, thickness: 2}]}
steps:
  - mask: {polygons: [[[0, 0], [4, 0], [4, 3]]], material: resist, offset: [1, 0], bias: 20 nm}
  - bosch:
      cycles: 10
      phases:
        - passivate: {time: 4 s, neutral: 0.0025}
        - etch:
            time: {from: 7 s, to: 9 s}
            rates: {film: {ion: 0.004}, silicon: {neutral: 0.05}, resist: {ion: 0}, oxide: {ion: 0}}
  - bosch: {cycles: 5, depth_per_cycle: 0.3, selectivity: {resist: 80, oxide: inf}, snapshots: 2 cycles}
