{model: wafer, steps: [{mask: {file: 'a.gds', layer: "1/0", cell: top}}]}
