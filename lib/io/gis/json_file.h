/* JSON files, through Jansson. */
#ifndef SSIO_GIS_JSON_FILE_H
#define SSIO_GIS_JSON_FILE_H

#include <jansson.h>
#include <surfsim/context.h>

/* json_decref releases `*root`. */
surfsim_status ssio_json_read_file(surfsim_context *ctx, const char *path, json_t **root);

/* The member of this name in any letter case, or NULL. `object` may be anything. */
json_t *ssio_json_member(const json_t *object, const char *name);

#endif
