# A brittle plate is pulled apart. Two normal faults rise from a weak line at its base, and the
# block between them sinks as a graben.
#
#   surfsim run examples/tectonics/conjugate_faults.yaml --out graben
model: tectonics
box:
  size: [48 km, 8 km, 10 km]
  resolution: 0.7 km
  fine: {x: [14 km, 34 km]}
rheology: elasto-plastic
rocks:
  granite:
    density: 2700
    bulk_modulus: 50 GPa
    shear_modulus: 30 GPa
    cohesion: [40 MPa, 4 MPa]     # before and after weakening
    friction: [30, 20]
    weakening: [0, 0.1]           # the plastic strain over which it happens
weak_zones:
  - slab: {thickness: 1.5 km, strike: 10, within: {depth: [8.5 km, 10 km]}, plastic_strain: 0.1}
walls:
  x0: {x: -5 mm/yr}
  x1: {x: 5 mm/yr}
solver: {inertial_scaling: 5000}
end: 100 kyr
