# A fissure feeds the southern of two valleys. Every hour a rule looks where the lava is, and once
# it is near, builds a dam that turns it north. Another pass follows the hot area.
#   surfsim run examples/passes/eruption.yaml --out results --allow-passes
model: lava
terrain: ../lava/flank.asc.gz
parameters: {preset: etna_2010}
vents:
  - line: [[150, 640], [220, 660]]
    rate: {volume: 0.2 Mm3, duration: 2 d, peak: 0.25}
passes:
  - {file: hot_area.pass, set: {threshold_k: 1200}, every: 30 steps}
  - file: dam.pass
    every: 1 h
    set:
      from_m: [720, 500]
      to_m: [960, 730]
      width_m: 30
      height_m: 20
      lift_m: 5
      alert_m: 300
      built_m: 0
