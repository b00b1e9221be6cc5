model: lava_hazard
terrain: valley.asc
precision: double
vents: [{at: [35, 65], probability: 1}, {at: [55, 45], probability: 2}, {at: [45, 95], probability: 1}]
classes:
  - {frequency: 3, rate: {volume: 1000, duration: 2 h, peak: 0.3}}
  - {frequency: 1, rate: {constant: 0.4, duration: 3 h}}
