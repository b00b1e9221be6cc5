# A via 12 µm across goes through a thinned wafer and stops on the oxide of its back. It is then
# lined with nitride. The Bosch step is given by the figures that an operator knows.
model: wafer
wafer:
  window: [-10, -10, 10, 10]
  thickness: 40
  resolution: 0.5
steps:
  - deposit: {material: oxide, thickness: 2, side: bottom}
  - mask: {file: via.gds, material: resist, thickness: 3}
  - bosch:
      cycles: 56
      depth_per_cycle: 1
      undercut: 0.6
      selectivity: {resist: 75, oxide: 200}
      strip_film: true
  - strip: resist
  - deposit: {material: nitride, thickness: 1}
