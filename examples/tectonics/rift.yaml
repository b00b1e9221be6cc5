# A continent rifts above a weak line in its crust. The cold upper crust breaks, the hot rock
# below it flows, and the basin fills with water and some sediment.
#
#   surfsim run examples/tectonics/rift.yaml --out rift
model: tectonics
box:
  size: [120 km, 20 km, 45 km]
  resolution: 2.5 km
  fine: {x: [30 km, 90 km]}
rheology: elasto-visco-plastic
rocks:
  crust:
    density: 2800
    bulk_modulus: 55 GPa
    shear_modulus: 35 GPa
    cohesion: [40 MPa, 4 MPa]
    friction: [30, 10]
    weakening: [0.02, 0.15]
    creep: {exponent: 3.05, coefficient: 0.125, activation_energy: 2.76e5}
    conductivity: 2.5
  mantle:
    density: 3300
    bulk_modulus: 120 GPa
    shear_modulus: 70 GPa
    cohesion: [40 MPa, 4 MPa]
    friction: [30, 10]
    weakening: [0.02, 0.15]
    creep: {exponent: 3.5, coefficient: 1.1e5, activation_energy: 5.3e5}
    conductivity: 3.3
layers:
  - {rock: crust, base: 30 km}
  - {rock: mantle}
geotherm: {age: 25 Myr, mantle_temperature: 1300 C}
lithostat: continent
viscosity: [3e20, 1e24]
weak_zones:
  - slab: {thickness: 5 km, strike: 15, within: {depth: [10 km, 17 km]}, plastic_strain: 0.15}
walls:
  x0: {x: -1 cm/yr}
  x1: {x: 1 cm/yr}
surface: {sea_level: -1 km, diffusivity: 1e-7}
solver: {inertial_scaling: 2000}
remeshing: {restores_bottom: true}
end: 0.6 Myr
frames: {every: 50 kyr}
