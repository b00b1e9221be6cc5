model: tectonics
mesh: {file: rock.ele, unit: 1 km, regions: {a: 1, b: [2]}, fields: []}
rheology: elastic
rocks: {a: , b: }
geotherm: {age: 25 Myr}
steps: 10
