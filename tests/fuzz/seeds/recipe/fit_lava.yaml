model: lava
terrain: hill.asc
vents: [{at: [15, 15], rate: {constant: 5, duration: 1 h}}]
mapped_flow: ids.asc
end: 2 d
--vary
parameters.cooling=1..9
parameters.vent_temperature
