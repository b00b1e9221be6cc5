model: wafer
steps:
  - mask: {file: a.dxf, layer: top, unit: 10 um, nested: filled}
  - wet_etch:
      etchant: KOH
      time: 4 min
      passes:
        - {file: a.pass, fields: {v: height}, arrays: {marks: marks.xyz}, set: {k: [1, 2]}, every: 1 min}
        - {file: a.pass, pass: p, name: q, checked: true, at: 3 min, keep: all}
  - pass: {file: a.pass, set: {k: "1,inf"}}
