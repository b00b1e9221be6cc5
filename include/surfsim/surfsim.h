/* libsurfsim: everything but file formats, which are in <surfsim/io.h>. */
#ifndef SURFSIM_SURFSIM_H
#define SURFSIM_SURFSIM_H

#include <surfsim/compare.h>
#include <surfsim/context.h>
#include <surfsim/dry_etch.h>
#include <surfsim/etchant.h>
#include <surfsim/field.h>
#include <surfsim/lava.h>
#include <surfsim/mesh.h>
#include <surfsim/opencl.h>
#include <surfsim/pass.h>
#include <surfsim/pass_fields.h>
#include <surfsim/profile.h>
#include <surfsim/reconstruct.h>
#include <surfsim/render.h>
#include <surfsim/tectonics.h>
#include <surfsim/tree.h>
#include <surfsim/wafer.h>

#endif
