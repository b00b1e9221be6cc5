# A fissure on a volcano's flank feeds the southern of two valleys. An earth dam, finished after
# 6 hours, turns the lava into the northern one. Compare with --set barriers=
model: lava
terrain: flank.asc.gz # made by make_terrain.py
parameters: {preset: etna_2010}
vents:
  - line: [[150, 640], [220, 660]]
    rate: {volume: 0.2 Mm3, duration: 2 d, peak: 0.25}
barriers:
  - {line: [[720, 500], [820, 610], [960, 730]], height: 20, width: 30, start: 6 h}
