# A via 12 µm across goes through a thinned wafer and stops on the oxide of its back. It is then
# lined with oxide. The Bosch step is given by the figures that an operator knows.
model: wafer
wafer:
  window: [-10, -10, 10, 10]
  thickness: 50
  resolution: 0.4
steps:
  - deposit: {material: oxide, thickness: 2, side: bottom}
  - mask: {file: via.gds, material: resist, thickness: 3}
  - bosch:
      cycles: 75
      depth_per_cycle: 1
      undercut: 0.6
      selectivity: {resist: 75, oxide: 200}
      strip_film: true
  - strip: resist
  - deposit: {material: liner, thickness: 1}
