model: tectonics
box: {size: [120 km, 20 km, 45 km], resolution: 2.5 km, fine: {x: [30 km, 90 km]}}
rheology: elasto-visco-plastic
rocks:
  crust: {density: 2800, cohesion: [40 MPa, 4 MPa], friction: 30, creep: {exponent: 3}}
  mantle: {bulk_modulus: 120 GPa}
layers: [{rock: crust, base: 30 km}, {rock: mantle}]
geotherm: {surface_flux: 0.06, dome: {flux: 0.01, width: 9 km}, asthenosphere: mantle}
weak_zones: [{slab: {thickness: 5 km, within: {depth: [10 km, 17 km]}}}, {ellipsoid: {semi_axes: [1, 2, 3]}}]
walls: {x0: {x: -1 cm/yr}, bottom: fixed}
surface: {sea_level: -1 km, sediment: crust}
solver: {damping: local, markers: 4}
remeshing: {method: grid}
end: 0.6 Myr
frames: {every: 50 kyr}
