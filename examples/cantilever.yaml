# A nitride beam of 100 by 250 µm over an opening of 300 by 500 µm. The etch undercuts the beam
# from its two free corners, and releases it from the tip back towards the root.
# To watch that, add: --set steps.2.snapshots=15min
model: wafer
wafer:
  orientation: [1, 0, 0]
  window: [0, 0, 400, 600]
  resolution: 2.5
steps:
  - mask: {file: cantilever.gds, layer: 1/0, drawn: open, material: nitride}
  - wet_etch: {etchant: KOH, concentration: 30, temperature: 70, time: 120 min}
output:
  sections: [200, 250]
