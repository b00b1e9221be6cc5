# A beam of single-crystal silicon on a (111) wafer. The first Bosch etch cuts its outline, and
# oxide protects those walls. The second goes deeper and leaves bare walls. From them KOH etches
# sideways, between two (111) planes that it cannot attack: the beam's underside and the floor.
model: wafer
wafer:
  orientation: [1, 1, 1]
  x_axis: [1, 1, -2]  # the beam's long walls are then fast {110} planes
  window: [4, -2, 60, 38]
  thickness: 30
  resolution: 0.5
steps:
  - mask:
      polygons: [[[14, 8], [52, 8], [52, 28], [14, 28], [14, 21], [46, 21], [46, 15], [14, 15]]]
      material: oxide
      thickness: 3
  - bosch: {cycles: 14, depth_per_cycle: 0.5, undercut: 0.25, selectivity: 150, strip_film: true}
  - deposit: {material: oxide, thickness: 1.5}
  - directional_etch: {material: oxide, depth: 2}  # clears the floor
  - bosch: {cycles: 10, depth_per_cycle: 0.5, undercut: 0.25, selectivity: 150, strip_film: true}
  - wet_etch: {etchant: KOH, concentration: 30, temperature: 70, time: 6 min}
output:
  sections: [32, 18]
