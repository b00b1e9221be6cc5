# Where will the next eruption on this flank go? It opens somewhere high on the flank, or along an
# old fissure, and is either small and common or large and rare.
model: lava_hazard
terrain: flank.asc.gz # made by make_terrain.py
parameters: {preset: etna_2010}
vents:
  - {grid: vent_density.asc, probability: 1} # times its counts of past vents, 78 in all
  - {line: [[620, 680], [690, 710]], probability: 12}
classes:
  - {frequency: 9, rate: {volume: 0.05 Mm3, duration: 12 h, peak: 0.25}}
  - {frequency: 1, rate: {volume: 0.15 Mm3, duration: 2 d, peak: 0.25}}
within: {years: 50, eruptions_per_year: 0.1}
