# On a (110) wafer two of the {111} planes stand upright. Slots along one of them etch into
# trenches with vertical walls, whose ends slope on the other {111} planes.
model: wafer
wafer:
  orientation: [1, 1, 0]
  x_axis: [1, -1, -2]  # lies in the upright plane (1 -1 1)
  window: [0, 0, 340, 180]
  resolution: 1.25
steps:
  - mask:
      polygons:
        - [[20, 20], [320, 20], [320, 30], [20, 30]]
        - [[20, 50], [320, 50], [320, 70], [20, 70]]
        - [[20, 90], [320, 90], [320, 110], [20, 110]]
        - [[20, 130], [320, 130], [320, 160], [20, 160]]
      drawn: open
      material: oxide
      thickness: 1
  - wet_etch: {etchant: KOH, concentration: 30, temperature: 70, time: 40 min}
output:
  sections: [170, 145]
