# An etchant for surfsim. Give this file's path as a wet etch's `etchant`.
etchant_format: 1
name: "bench 2"
source: "made-up rates"
concentration: 33  # wt%
temperature: 80  # °C
oxide_selectivity: 180  # the (100) rate over that of thermal oxide

# Measured rates in µm/min, and how far the simulated ones are off.
planes:
  - {plane: [1, 0, 0], rate: 1.1, error_percent: 0.00}
  - {plane: [1, 1, 0], rate: 2, error_percent: 0.00}
  - {plane: [1, 1, 1], rate: 0.008, error_percent: 0.00}
  - {plane: [4, 1, 1], rate: 1.52, error_percent: 0.00}

# The fit: atoms' rates in µm/min, by their first neighbours at the surface and in the
# bulk, and their second ones likewise. Delete this list to have the planes fitted anew.
sites:
  - {neighbours: [0, 3, 0, 12], rate: 0.008}
  - {neighbours: [0, 3, 6, 5], rate: 0.00800021787}
  - {neighbours: [0, 3, 5, 5], rate: 0.0143776584}
  - {neighbours: [0, 3, 3, 6], rate: 0.00800008428}
  - {neighbours: [0, 3, 5, 4], rate: 0.0143779501}
  - {neighbours: [0, 3, 6, 3], rate: 0.0143835073}
  - {neighbours: [1, 2, 4, 6], rate: 0.00800024411}
  - {neighbours: [1, 2, 3, 6], rate: 0.0142308389}
  - {neighbours: [1, 2, 4, 5], rate: 0.0143778897}
  - {neighbours: [1, 2, 5, 4], rate: 0.0143781169}
  - {neighbours: [1, 2, 2, 6], rate: 0.0509884713}
  - {neighbours: [1, 2, 4, 4], rate: 1.85885977}
  - {neighbours: [1, 2, 5, 3], rate: 4.08762603}
  - {neighbours: [1, 2, 1, 6], rate: 0.0688271574}
  - {neighbours: [1, 2, 3, 4], rate: 3.5890607}
  - {neighbours: [1, 2, 4, 3], rate: 5.80957639}
  - {neighbours: [2, 1, 2, 6], rate: 1.97836157}
  - {neighbours: [2, 1, 1, 6], rate: 5.65685419}
  - {neighbours: [2, 1, 0, 6], rate: 6.02396585}
  - {neighbours: [2, 1, 1, 5], rate: 7.50642239}
  - {neighbours: [2, 1, 2, 4], rate: 9.67501019}
  - {neighbours: [0, 2, 5, 5], rate: 0.0417462992}
  - {neighbours: [0, 2, 4, 5], rate: 0.0563512433}
  - {neighbours: [0, 2, 3, 5], rate: 4.39999984}
  - {neighbours: [0, 2, 4, 3], rate: 9.67559685}
  - {neighbours: [0, 2, 5, 2], rate: 11.0036639}
  - {neighbours: [1, 1, 2, 5], rate: 10.4447078}
  - {neighbours: [1, 1, 3, 4], rate: 10.9802056}
  - {neighbours: [1, 1, 1, 5], rate: 11.0320726}
  - {neighbours: [1, 1, 3, 3], rate: 11.4777004}
  - {neighbours: [1, 1, 4, 2], rate: 12.5443731}
  - {neighbours: [0, 1, 6, 3], rate: 0.378112949}
