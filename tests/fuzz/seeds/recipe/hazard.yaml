model: lava_hazard
terrain: hill.asc
vents:
  - {grid: ids.asc, spacing: 15, probability: 1}
  - {file: line.geojson, probability: 12}
classes:
  - {frequency: 9, rate: {constant: 5, duration: 12 h}}
  - {frequency: 1, rate: {volume: 0.15 Mm3, duration: 2 d}}
within: {years: 50, eruptions_per_year: 0.1}
batch: 4
