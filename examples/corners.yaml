# Convex corners are undercut. The left mesa is a plain square and loses them. The right one has
# compensation bars along <100>, which are used up just as the etch reaches its depth.
# For a bath whose corners retreat less, add: --set steps.2.corner_undercut=1.46
model: wafer
wafer:
  orientation: [1, 0, 0]
  window: [-290, -150, 290, 150]
  resolution: 2
steps:
  - mask: {file: corners.gds, layer: 1/0, drawn: covered, material: nitride}
  - wet_etch: {etchant: KOH, concentration: 30, temperature: 70, depth: 20}
output:
  sections: [140, 0]
  cutaway: {translucent: true}  # the mask would hide the corners
