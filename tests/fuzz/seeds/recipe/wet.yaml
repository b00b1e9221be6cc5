model: wafer
wafer: {orientation: [1, 0, 0], x_axis: [0, 1, 1], thickness: 0.3 mm, sides: mirror}
steps:
  - mask:
      polygons: [[[20, 20], [120, 20], [120, 120]]]
      drawn: open
      material: nitride
      rotate: 5 deg
  - wet_etch: {etchant: KOH, concentration: 30 %, temperature: 70 °C, time: 10 min, snapshots: 1 min}
  - wet_etch: {etchant: bath.yaml, until: through, rate_100: 48 um/h, side: both}
  - strip: nitride
output: {stl: true, sections: [50, 50], cuts: {a: {at: [60, 40]}}}
--set steps.2.depth=4
--set wafer.window=[0, 0, 140, 140]
