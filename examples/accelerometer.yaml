# A proof mass on four beams. The first etch digs a moat round the mass from below. The second
# works on both faces: it thins the moat's floor, and cuts it through everywhere but at the beams.
# Diagonal bars in layer 1 keep the corners of the mass, and are used up just before the end.
model: wafer
wafer:
  orientation: [1, 0, 0]
  window: [-600, -600, 600, 600]
  thickness: 120
  resolution: 5
steps:
  - mask: {file: accelerometer.gds, layer: 1/0, drawn: open, material: nitride, side: bottom}
  - mask: {file: accelerometer.gds, layer: 2/0, drawn: open, material: nitride, side: top}
  - wet_etch: {etchant: KOH, concentration: 30, temperature: 70, depth: 70, side: bottom}
  - wet_etch: {etchant: KOH, concentration: 30, temperature: 70, depth: 27, side: both}
  - strip: nitride
output:
  stl: true
  sections: [150, 0]
