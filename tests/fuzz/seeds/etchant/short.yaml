etchant_format: 1
name: "bench 2"
source: "made-up rates"
concentration: 33  # wt%
temperature: 80  # °C
oxide_selectivity: 180  # the (100) rate over that of thermal oxide
planes:
  - {plane: [1, 0, 0], rate: 1.1, error_percent: 0.00}
  - {plane: [1, 1, 0], rate: 2, error_percent: 0.00}
  - {plane: [1, 1, 1], rate: 0.008, error_percent: 0.00}
sites:
  - {neighbours: [0, 3, 0, 12], rate: 0.008}
  - {neighbours: [0, 3, 6, 5], rate: 0.00800021787}
  - {neighbours: [0, 3, 5, 5], rate: 0.0143776584}
