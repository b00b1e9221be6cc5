model: lava
terrain: hill.asc
parameters: {preset: etna_2015, cooling: 3, vent_temperature: 1100 C, calibrated_for: {resolution: 5 m}}
vents:
  - {at: [15, 15], rate: {volume: 0.2 Mm3, duration: 2 d, peak: 0.25}, start: 1 h}
  - {line: [[15, 15], [35, 25]], rate: {points: [[0 h, 5], [12 h, 0]], scale: 2}}
  - {grid: ids.asc, id: 1, rate: {steps: [5, 3 m3/h], every: 1 h}}
  - {grid: ids.asc, id: 7, rate: {file: flux.csv, column: east, between: steps}}
barriers: [{file: line.geojson, name: dam}, {polygon: [[0, 0], [20, 0], [0, 20]], height: 2}]
initial: {liquid: ids.asc, temperature: hill.asc}
new_terrains: [{file: hill.asc, start: 3 h}]
mapped_flow: ids.asc
end: 2 d
--set steps=10
