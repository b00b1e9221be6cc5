# Trenches 1, 2, 5, 10 and 20 µm wide. Less etchant gets to the floor of a narrow one, so it lags.
# They are long, so one slice across them stands for all. The phases are the default ones.
model: wafer
wafer:
  window: [0, 0, 56, 500]
  slice: {y: 250}
  thickness: 50
  resolution: 0.1
steps:
  - mask:
      polygons:
        - [[3, 0], [4, 0], [4, 500], [3, 500]]
        - [[7, 0], [9, 0], [9, 500], [7, 500]]
        - [[12, 0], [17, 0], [17, 500], [12, 500]]
        - [[20, 0], [30, 0], [30, 500], [20, 500]]
        - [[33, 0], [53, 0], [53, 500], [33, 500]]
      material: resist
      thickness: 1.5
  - bosch:
      cycles: 100
      strip_film: true
      phases:  # rates in µm/s
        - passivate: {time: 4 s, neutral: 0.0025, ion: 0, sticking: 0.01}
        - etch:
            time: 7 s
            rates:
              film: {neutral: 0.001, ion: 0.004, sticking: 0.02}
              silicon: {neutral: 0.054, ion: 0.006, sticking: 0.2}
              resist: {neutral: 0.0002, ion: 0.0006, sticking: 0.02}
