model: wafer
wafer: {window: [0, 0, 12, 12], thickness: 12, resolution: 1}
steps:
  - mask: {polygons: [[[1, 1], [11, 1], [11, 11], [1, 11]]], material: oxide, thickness: 1}
  - wet_etch:
      etchant: calibration.yaml
      time: 4 min
      snapshots: 3 min
      passes:
        - {file: tally.pass, fields: {v: height}, arrays: {marks: marks.xyz}, set: {runs: 0},
           every: 1 min, checked: true}
  - strip: oxide
output: {cutaway: false}
