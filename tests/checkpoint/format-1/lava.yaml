model: lava
terrain: valley.asc
precision: double
vents: [{at: [35, 65], rate: {constant: 0.4, duration: 4 h}}]
barriers: [{line: [[120, 40], [120, 90]], height: 3, width: 10, start: 3 h}]
snapshots: 5 h
end: 8 h
passes:
  - {file: tally.pass, fields: {v: thickness}, arrays: {marks: marks.xyz}, set: {runs: 0},
     every: 40 min, checked: true}
