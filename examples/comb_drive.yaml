# A comb drive in the 10 µm device layer of an SOI wafer. The Bosch etch stops on the buried oxide.
# HF then takes the oxide from under the fingers and the spring, but not from under the anchors.
model: wafer
wafer:
  window: [0, 0, 60, 48]
  thickness: 20
  resolution: 0.5
  layers: [{material: oxide, depth: 10, thickness: 2}]
steps:
  - mask: {file: comb_drive.gds, drawn: covered, material: resist, thickness: 2}
  - bosch:
      cycles: 22
      depth_per_cycle: 0.6
      undercut: 0.25
      selectivity: {resist: 75, oxide: 200}
      strip_film: true
  - strip: resist
  - isotropic_etch: {rates: {oxide: 1 um/min}, time: 3 min}
output:
  sections: [19, 24]
