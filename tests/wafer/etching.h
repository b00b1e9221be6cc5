/* Shorthand for making, etching and measuring wafers. Unless a test says otherwise a cell is 1 µm,
 * the window is centred on the origin, and the etchant is KOH 30 % at 70 °C. */
#ifndef TEST_ETCHING_H
#define TEST_ETCHING_H

#include "support/support.h"
#include "wafer/distance.h"

#define R100 0.797 /* µm/min */
#define DEGREE (3.14159265358979323846 / 180)
#define TAN_111 1.41421356237

extern surfsim_etchant *koh;
int etching_setup(void **state);
int etching_teardown(void **state);

surfsim_wafer_params wafer_params(double width, double height, double thickness);
surfsim_wafer *make_wafer(surfsim_wafer_params params);

surfsim_mask_params mask_params(const double *xy, const size_t *vertex_count);
void mask_box(surfsim_wafer *wafer, double x0, double y0, double x1, double y1, surfsim_drawn drawn,
              surfsim_side side);
void open_square(surfsim_wafer *wafer, double side_length, surfsim_side side);

surfsim_wet_etch_params etch_params(double minutes, surfsim_side side);
void etch(surfsim_wafer *wafer, double minutes, surfsim_side side);
surfsim_wet_etch_report etch_report(const surfsim_wafer *wafer);

/* The layer at a point, or -1. */
int layer_at(surfsim_wafer *wafer, double x, double y, double z);
/* How far from a point, along a direction, the first silicon lies; NaN if beyond `limit`. */
double distance_to_silicon(surfsim_wafer *wafer, double x, double y, double z,
                           const double direction[3], double limit);
/* The same horizontally, at an angle from the x axis. */
double reach_at(surfsim_wafer *wafer, double x, double y, double z, double degrees, double limit);
/* Below z = 0, of the highest silicon at a point. */
double depth_at(surfsim_wafer *wafer, double x, double y);

typedef struct height_summary {
    double lowest, highest, mean;
    size_t holes;
} height_summary;
height_summary summarise_heights(surfsim_wafer *wafer, const char *field);
/* The largest difference between two wafers' heights, on the same grid. */
double height_difference(surfsim_wafer *one, surfsim_wafer *other);

/* The voxels k_low <= k < k_high of a field, in cells, x fastest. Release with test_free. */
float *read_voxels(const ss_distance *field, int k_low, int k_high);

/* Asserts, and prints the figure so that the docs can quote it. */
void check_figure(const char *name, double value, double expected, double allowance);

/* A saved wafer, which holds every bit of its state. */
saved_state save_wafer(surfsim_wafer *wafer);
surfsim_status load_wafer(saved_state *state, surfsim_wafer **out);
/* Destroys the wafer, and gives what loading its saved state makes. */
surfsim_wafer *reloaded(surfsim_wafer *wafer);
void assert_same_bits(surfsim_wafer *one, surfsim_wafer *other);

#endif
