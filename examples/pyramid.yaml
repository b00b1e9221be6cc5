# A square opening along <110> etches down to a pit of four {111} walls, and then all but stops.
# The walls slope at 54.74°, so a 100 µm square ends 70.7 µm deep.
model: wafer
wafer:
  orientation: [1, 0, 0]
  window: [0, 0, 140, 140]
  thickness: 300
  resolution: 1
steps:
  - mask:
      polygons: [[[20, 20], [120, 20], [120, 120], [20, 120]]]
      drawn: open
      material: nitride
  - wet_etch: {etchant: KOH, concentration: 30, temperature: 70, time: 100 min}
