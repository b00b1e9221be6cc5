# A conveyor carries sediment on a weak layer against a backstop, as at a subduction zone. Thrusts
# stack it into a wedge.
#
#   surfsim run examples/tectonics/wedge.yaml --out wedge
model: tectonics
box:
  size: [18 km, 1.5 km, 3 km]
  resolution: 375 m
rheology: elasto-plastic
rocks:
  sandstone:
    density: 2500
    bulk_modulus: 8 GPa
    shear_modulus: 5 GPa
    cohesion: [8 MPa, 2 MPa]
    friction: [30, 24]
    weakening: [0, 0.3]
  shale:
    density: 2500
    bulk_modulus: 8 GPa
    shear_modulus: 5 GPa
    cohesion: 0.5 MPa
    friction: 4
layers:
  - {rock: sandstone, base: 2250 m}
  - {rock: shale}
walls:
  x0: sliding
  x1: {x: -1 cm/yr}
  bottom: {x: -1 cm/yr, y: 0, z: 0}
solver: {inertial_scaling: 1000, markers: 8}
remeshing: {restores_sides: true}
end: 300 kyr
