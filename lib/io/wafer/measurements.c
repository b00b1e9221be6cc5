/* The measurements in a wafer recipe's summary. */
#include "io/wafer/results.h"

#include <math.h>

static void summarise_wafer(ssio_json *json, const surfsim_wafer *wafer)
{
    surfsim_wafer_info info = {.size = sizeof info};
    surfsim_wafer_describe(wafer, &info);
    const double orientation[3] = {info.orientation[0], info.orientation[1], info.orientation[2]};
    const double cells[2] = {(double)info.cells[0], (double)info.cells[1]};
    ssio_json_open(json, "wafer", '{');
    ssio_json_numbers(json, "orientation", orientation, 3);
    ssio_json_numbers(json, "x_axis", info.x_axis, 3);
    ssio_json_numbers(json, "window_um", info.window_um, 4);
    ssio_json_number(json, "thickness_um", info.thickness_um);
    ssio_json_number(json, "resolution_um", info.resolution_um);
    ssio_json_numbers(json, "cells", cells, 2);
    ssio_json_text(json, "sides", ssio_choice_name(ssio_boundaries, info.sides));
    ssio_json_close(json, '}');
}

static void summarise_profile(ssio_json *json, const surfsim_profile *profile)
{
    ssio_json_open(json, "profile", '{');
    ssio_json_numbers(json, "at_um", profile->at_um, 2);
    ssio_json_number(json, "direction_deg", profile->direction_deg);
    ssio_json_number(json, "mask_width_um", profile->mask_width_um);
    ssio_json_number(json, "depth_um", profile->depth_um);
    ssio_json_flag(json, "through", profile->through != 0);
    ssio_json_numbers(json, "wall_depths_um", profile->wall_depths_um, 2);
    ssio_json_number(json, "top_width_um", profile->top_width_um);
    ssio_json_number(json, "bottom_width_um", profile->bottom_width_um);
    ssio_json_number(json, "wall_angle_deg", profile->wall_angle_deg);
    ssio_json_number(json, "bow_um", profile->bow_um);
    ssio_json_number(json, "undercut_um", profile->undercut_um);
    ssio_json_number(json, "scallop_depth_um", profile->scallop_depth_um);
    ssio_json_number(json, "scallop_pitch_um", profile->scallop_pitch_um);
    ssio_json_number(json, "mask_left_um", profile->mask_left_um);
    ssio_json_close(json, '}');
}

static void summarise_opening(void *user, const surfsim_opening *opening,
                              const surfsim_profile *profile)
{
    ssio_json *json = user;
    ssio_json_open(json, NULL, '{');
    ssio_json_count(json, "step", opening->step);
    ssio_json_text(json, "side", ssio_choice_name(ssio_sides, opening->side));
    ssio_json_numbers(json, "bounds_um", opening->bounds_um, 4);
    ssio_json_number(json, "area_um2", opening->area_um2);
    ssio_json_number(json, "depth_um", opening->depth_um);
    ssio_json_numbers(json, "floor_size_um", opening->floor_size_um, 2);
    ssio_json_number(json, "underetch_um", opening->underetch_um);
    ssio_json_number(json, "max_underetch_um", opening->max_underetch_um);
    ssio_json_flag(json, "through", opening->through != 0);
    summarise_profile(json, profile);
    ssio_json_close(json, '}');
}

static void summarise_piece(void *user, const surfsim_piece *piece)
{
    ssio_json *json = user;
    ssio_json_open(json, NULL, '{');
    ssio_json_numbers(json, "bounds_um", piece->bounds_um, 6);
    ssio_json_number(json, "volume_um3", piece->volume_um3);
    ssio_json_flag(json, "held", piece->held != 0);
    ssio_json_close(json, '}');
}

static surfsim_status summarise_cut(ssio_wafer_run *run, const ssio_named_cut *cut)
{
    ssio_json *json = &run->job->results;
    surfsim_profile profile = {.size = sizeof profile};
    SS_TRY(ssio_node_blame(run->job->ctx, cut->node,
                           surfsim_wafer_profile(run->wafer, &cut->params, &profile)));
    ssio_json_open(json, NULL, '{');
    ssio_json_text(json, "name", cut->node->key);
    ssio_json_number(json, "step", profile.step > 0 ? (double)profile.step : NAN);
    ssio_json_text(json, "side", ssio_choice_name(ssio_sides, profile.side));
    summarise_profile(json, &profile);
    ssio_json_close(json, '}');
    return SURFSIM_OK;
}

surfsim_status ssio_summarise_shape(ssio_wafer_run *run)
{
    ssio_json *json = &run->job->results;
    summarise_wafer(json, run->wafer);
    ssio_json_open(json, "openings", '[');
    SS_TRY(surfsim_wafer_profiles(run->wafer, summarise_opening, json));
    ssio_json_close(json, ']');
    ssio_json_open(json, "cuts", '[');
    for (size_t i = 0; i < run->plan->output.cut_count; i++)
        SS_TRY(summarise_cut(run, &run->plan->output.cuts[i]));
    ssio_json_close(json, ']');
    ssio_json_open(json, "loose_pieces", '[');
    SS_TRY(surfsim_wafer_pieces(run->wafer, summarise_piece, json));
    ssio_json_close(json, ']');
    return SURFSIM_OK;
}
