# Follows the depth and the volume of a KOH pit, and keeps a histogram of depth every 10 minutes.
#   surfsim run examples/passes/pit.yaml --out results --allow-passes
model: wafer
wafer: {window: [0, 0, 80, 80], thickness: 100, resolution: 1}
steps:
  - mask: {polygons: [[[10, 10], [70, 10], [70, 70], [10, 70]]], material: nitride}
  - wet_etch:
      etchant: KOH
      concentration: 30
      temperature: 70
      time: 30 min
      passes:
        - {file: depth_histogram.pass, set: {bin_um: 2}, every: 10 min, keep: all}
