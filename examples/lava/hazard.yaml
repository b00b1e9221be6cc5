# Where will the next eruption on this flank go? Six possible vents, the middle ones the likeliest,
# each with a small, common eruption and a large, rare one.
model: lava_hazard
terrain: flank.asc.gz # made by make_terrain.py
parameters: {preset: etna_2010}
vents:
  - {at: [150, 480], probability: 1}
  - {at: [150, 640], probability: 4}
  - {at: [150, 800], probability: 1}
  - {at: [450, 480], probability: 1}
  - {line: [[420, 620], [490, 650]], probability: 2}
  - {at: [450, 800], probability: 1}
classes:
  - {frequency: 9, rate: {volume: 0.05 Mm3, duration: 12 h, peak: 0.25}}
  - {frequency: 1, rate: {volume: 0.3 Mm3, duration: 2 d, peak: 0.25}}
within: {years: 50, eruptions_per_year: 0.1}
