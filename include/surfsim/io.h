/* libsurfsim-io: recipes and every file format. Each file appears whole or not at all. */
#ifndef SURFSIM_IO_H
#define SURFSIM_IO_H

#include <surfsim/calibration.h>
#include <surfsim/checkpoint.h>
#include <surfsim/fit.h>
#include <surfsim/layout.h>
#include <surfsim/mesh_file.h>
#include <surfsim/pass_files.h>
#include <surfsim/recipe.h>
#include <surfsim/sweep.h>
#include <surfsim/wafer_files.h>

#endif
