/* A file of each text format, with marks for what people's habits change: ^ is a decimal mark,
 * ` a place between thousands, ~ a minus and | the break between two cells. Between two $ the
 * letters keep their case. */
#ifndef TEST_TEXT_SAMPLES_H
#define TEST_TEXT_SAMPLES_H

#include "readers.h"

#define FOLDER "Mes données/"

enum {
    YAML = 1,
    DYNEARTHSOL = 2,
    SCIARA = 4,
    CSV = 8,
    GRID = 16,
    PRJ = 32,
    GEOJSON = 64,
    ALL = 127
};

typedef struct sample {
    int format;
    const char *name;
    reader_fn *show;
    const char *text;
    const char *opened; /* the file that names this one, if any */
} sample;

#define FRAME "ncols|3\nnrows|3\nxllcorner|499`547^5\nyllcorner|~20\ncellsize|10\n"

static const sample samples[] = {
    {GRID, "Città vecchia.asc", .show = show_raster,
     FRAME "NODATA_value|~9`999\n1`455^25|987^5|~0^125\n1`455|1e~3|2`000\n~9`999|2|3\n"},
    {GRID, "run_Morphology.asc", .show = show_raster, FRAME "9|8|7\n8|7|6\n7|6|5\n"},
    {GRID, "run_Vents.asc", .show = show_raster, FRAME "0|0|0\n0|1|0\n0|0|0\n"},
    {SCIARA, "run.cfg", .show = show_recipe,
     "Pclock|60^0\nPTsol|1`143\nPTvent|1`360^5\nPr(Tsol)|0^4\nPr(Tvent)|0^9\nPhc(Tsol)|30\n"
     "Phc(Tvent)|1^2\nPcool|3^5\nPrho|2`600\nPepsilon|0^9\nPsigma|5^68E~08\nPcv|1`150\n"
     "algorithm|MIN\n"},
    {SCIARA, "run_EmissionRate.txt", .show = show_recipe,
     "[TIME]\n3`600\n[VENT_ID]\n1\n[EMISSION_RATE]\n1`250^5\n0^5\n[END]\n", "run.cfg"},
    {YAML, "pit.yaml", .show = show_recipe,
     "model: wafer\nwafer:\n  window: [~10, 0, 80, 60]\n  thickness: 1`000^5 µm\nsteps:\n"
     "  - mask: {polygons: [[[0, 0], [9, 0], [0, 9]]], material: \"nitride\", bias: ~20 nm}\n"
     "  - wet_etch: {etchant: KOH, temperature: 70 °C, time: 10 min}\n"
     "  - strip: nitride\n  - bosch: {cycles: 5, depth_per_cycle: 0^5}\noutput: {stl: true}\n"},
    {YAML, "flow.yaml", .show = show_recipe,
     "model: lava\nterrain: \"$run_Morphology.asc$\"\nparameters:\n  density: 2`500^5\n"
     "vents:\n  - {at: [499560, ~5], rate: {volume: 2 $Mm3$, duration: 2 d}}\n"
     "barriers: [{line: [[499550, 0], [499570, 0]], height: 2 m, start: 30 min}]\n"},
    {YAML, "hazard.yaml", .show = show_recipe,
     "model: lava_hazard\nterrain: $run_Morphology.asc$\nvents: [{grid: $run_Vents.asc$}]\n"
     "classes:\n  - rate:\n      constant: 1`800^5 m³/h\n      duration: 5 h\n"},
    {YAML, "rift.yaml", .show = show_recipe,
     "model: tectonics\nbox: {size: [12 km, 2 km, 4 km], resolution: 500}\nrheology: elastic\n"
     "rocks:\n  granite:\n    density: 2`800^5\n    cohesion: [40 MPa, 4 MPa]\n"
     "layers: [{rock: granite}]\nwalls: {x0: {x: ~1 cm/yr}}\nend: 1 Myr\n"},
    {YAML, "bath.yaml", .show = show_etchant,
     "etchant_format: 1\nname: \"bench\"\noxide_selectivity: 1`800^5\ntemperature: 80 °C\nplanes:\n"
     "  - {plane: [1, 0, 0], rate: 66 µm/h}\n  - {plane: [1, ~1, 0], rate: 2}\n"
     "  - {plane: [1, 1, 1], rate: 8e~3}\nsites: [{neighbours: [0, 3, 0, 12], rate: 1}]\n"},
    {DYNEARTHSOL, "plate.cfg", .show = show_recipe,
     "[sim]\nmax_steps = 1`000\noutput_step_interval = 100\n[mesh]\nxlength = 12`000^5\n"
     "ylength = 4e3\nzlength = 1e4\nresolution = 1e3\n[control]\nhas_PT = no\n[bc]\n"
     "vbc_val_x0 = ~2e~9\n[mat]\nrheology_type = \"elastic\"\nnum_materials = 2\n"
     "rho0 = [2800, 3300]\n"},
    {CSV, "planes.csv", .show = show_plane_rates,
     "plane|rate (nm/min)\n100|797^5\n1 ~1 0|1`455\n111|\"5\"\n"},
    {CSV, "effusion.csv", .show = show_effusion_rates,
     "time (min)|discharge (m³/h)\n0|5`400^5\n1`440|2e~1\n2`880|\"7\"\n"},
    {CSV, "depths.csv", .show = show_depths,
     "width (nm)|depth (µm)|fit\n2`800^5|32|yes\n6`700|3740e~2|\"no\"\n"},
    {PRJ, "map.prj", .show = show_prj,
     "PROJCS[\"WGS_1984_UTM_Zone_33N\", GEOGCS[\"GCS_WGS_1984\"],\n  UNIT[\"Meter\", 1^0]],\n"
     "VERTCS[\"h\", UNIT[\"Foot\", 3^048e~1]]\n"},
    {GEOJSON, "dam.geojson", .show = show_geojson,
     "{\"type\": \"Feature\", \"properties\": {\"height\": ~4},\n"
     "\"crs\": {\"properties\": {\"name\": \"EPSG:32633\"}},\n"
     "\"geometry\": {\"type\": \"MultiLineString\", \"coordinates\": [[[15^5, 30], [1`000^5, "
     "20^5]]]}}\n"}};

#endif
