# Each spoke is undercut from both sides, so its tip retreats by far more than the underetch.
# The tips trace the underetch rate against direction: least along <110>, most about 27° from it.
model: wafer
wafer:
  orientation: [1, 0, 0]
  window: [-180, -180, 180, 180]
  resolution: 1
steps:
  - mask: {file: wagon_wheel.gds, layer: 1/0, drawn: open, material: nitride}
  - wet_etch: {etchant: KOH, concentration: 30, temperature: 70, time: 10 min}
  - strip: nitride
output:
  sections: [150, 0]
