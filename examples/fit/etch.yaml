# surfsim fit examples/fit/etch.yaml --to examples/fit/depths.csv --out out
# The table's etch was continuous and took 12.5 min; here a cycle stands for 5 s of it.
# Its mask was oxide. The thickness and the selectivity are guesses.
model: wafer
wafer: {window: [0, 0, 8, 0.5], thickness: 100, resolution: 0.25}
steps:
  - mask:
      polygons: [[[-3.35, -1], [3.35, -1], [3.35, 2], [-3.35, 2]]]   # the fit draws its own
      material: oxide
      thickness: 1
  - bosch:
      cycles: 150
      depth_per_cycle: 0.3
      sticking: 0.2
      selectivity: 1000
      strip_film: true
