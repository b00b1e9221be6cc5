model: tectonics
box: {size: [3 km, 1 km, 2 km], resolution: 1 km}
rheology: elasto-plastic
rocks: {granite: {density: 2700}}
walls: {x1: {x: -1 cm/yr}}
solver: {inertial_scaling: 1000, markers: 2}
remeshing: {restores_sides: true, max_drift: 0.02}
steps: 1500
frames: {every: 600, after_remesh: true}
passes:
  - {file: tally.pass, fields: {v: plastic_strain}, arrays: {marks: marks.xyz}, set: {runs: 0},
     every: 450, checked: true}
