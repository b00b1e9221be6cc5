/* The steps that lay a film and take it off: mask, deposit and strip. */
#include "core/ascii.h"
#include "io/file.h"
#include "io/input.h"
#include "io/layout.h"
#include "io/wafer/plan.h"
#include "io/words.h"

#include <stdlib.h>
#include <string.h>

#define UM_PER_INCH 25400.0

enum {
    MAX_GDS_NUMBER = 65535
};

static const ssio_choice drawn_choices[] = {
    {"open", SURFSIM_DRAWN_OPEN}, {"covered", SURFSIM_DRAWN_COVERED}, {NULL, 0}};

static const ssio_choice nested_choices[] = {
    {"holes", SURFSIM_NESTED_HOLES}, {"filled", SURFSIM_NESTED_FILLED}, {NULL, 0}};

/* Reads digits and the blanks round them; false if there are none or they are too many. */
static bool read_gds_number(const char **text, int32_t *number)
{
    const char *digits = *text + strspn(*text, " ");
    char *end;
    const long value = strtol(digits, &end, 10);
    *text = end + strspn(end, " ");
    *number = (int32_t)value;
    return digits[0] >= '0' && digits[0] <= '9' && value <= MAX_GDS_NUMBER;
}

static surfsim_status read_layer(surfsim_context *ctx, const ssio_node *node,
                                 surfsim_layout_params *source)
{
    const char *text = node->text;
    bool is_valid = read_gds_number(&text, &source->layer);
    if (is_valid && *text == '/') {
        text++;
        is_valid = read_gds_number(&text, &source->datatype);
    }
    if (!is_valid || *text)
        return ssio_node_fail(ctx, node,
                              "layer is \"%.80s\"; it must be layer/datatype, such as 1/0, or a "
                              "layer alone, each from 0 to %d",
                              node->text, MAX_GDS_NUMBER);
    return SURFSIM_OK;
}

/* A unit's name, or a length. */
static surfsim_status read_unit(surfsim_context *ctx, const ssio_node *node, double *unit_um)
{
    char one_of_it[128];
    ssio_format(one_of_it, sizeof one_of_it, "1 %s", node->text);
    if (ss_alike(node->text, "inch") || ss_alike(node->text, "in"))
        *unit_um = UM_PER_INCH;
    else if (ss_alike(node->text, "mil"))
        *unit_um = UM_PER_INCH / 1000;
    else if (!node->text[0] ||
             !(ssio_parse_quantity(node->text, SSIO_LENGTH_UM, unit_um) ||
               ssio_parse_quantity(one_of_it, SSIO_LENGTH_UM, unit_um)) ||
             *unit_um <= 0)
        return ssio_node_fail(ctx, node,
                              "unit is \"%.80s\"; it must be nm, um, mm, cm, m, mil, inch or a "
                              "length above 0, such as 10 um",
                              node->text);
    return SURFSIM_OK;
}

static surfsim_status check_source_keys(surfsim_context *ctx, const ssio_node *map,
                                        const char *file)
{
    static const struct {
        const char *key, *format_names;
        unsigned formats;
    } keys[] = {
        {"layer", "GDSII or DXF", SSIO_GDS_FILE | SSIO_DXF_FILE},
        {"cell", "GDSII or DXF", SSIO_GDS_FILE | SSIO_DXF_FILE},
        {"unit", "DXF", SSIO_DXF_FILE},
        {"nested", "DXF", SSIO_DXF_FILE},
        {"pixel_size", "PNG", SSIO_PNG_FILE},
        {"origin", "PNG", SSIO_PNG_FILE},
    };
    const unsigned format = file ? ssio_mask_format_of(file) : 0;
    for (size_t i = 0; i < SS_COUNT(keys); i++) {
        const ssio_node *entry = ssio_node_find(map, keys[i].key);
        if (entry && !(format & keys[i].formats))
            return ssio_node_fail(ctx, entry, "%s applies only to a %s file", keys[i].key,
                                  keys[i].format_names);
    }
    if (format == SSIO_PNG_FILE && !ssio_node_find(map, "pixel_size"))
        return ssio_node_fail(ctx, map, "a PNG mask needs the key \"pixel_size\", in µm");
    return SURFSIM_OK;
}

static surfsim_status read_file(ssio_job *job, ssio_step *step, const ssio_node *file,
                                surfsim_layout_params *source)
{
    const ssio_node *layer = ssio_node_find(step->node, "layer");
    const ssio_node *unit = ssio_node_find(step->node, "unit");
    if (layer && ssio_mask_format_of(file->text) == SSIO_GDS_FILE)
        SS_TRY(read_layer(job->ctx, layer, source));
    if (unit)
        SS_TRY(read_unit(job->ctx, unit, &source->unit_um));
    char *path = ssio_path_beside(job->ctx, job->path, file->text);
    if (!path)
        return SURFSIM_ERR_MEMORY;
    const surfsim_status status = surfsim_layout_read(job->ctx, path, source, &step->layout);
    free(path);
    return ssio_node_blame(job->ctx, file, status);
}

static surfsim_status read_polygon(surfsim_context *ctx, const ssio_node *polygon,
                                   ssio_shapes *shapes)
{
    if (polygon->kind != SSIO_NODE_LIST || polygon->count < 3)
        return ssio_node_fail(ctx, polygon,
                              "a polygon must be a list of at least 3 points, and polygons a list "
                              "of those, as in [[[0, 0], [9, 0], [0, 9]]]");
    double *xy_um;
    SS_TRY(SSIO_ALLOC(ctx, xy_um, 2 * polygon->count));
    surfsim_status status = SURFSIM_OK;
    ssio_field field = {"a point", .number = xy_um, .count = 2, .quantity = SSIO_LENGTH_UM};
    for (const ssio_node *point = polygon->first; point && status == SURFSIM_OK;
         point = point->next, field.number += 2)
        status = ssio_read_field(ctx, point, &field);
    if (status == SURFSIM_OK)
        status = ssio_node_blame(ctx, polygon, ssio_shapes_add(ctx, shapes, xy_um, polygon->count));
    free(xy_um);
    return status;
}

static surfsim_status read_polygons(surfsim_context *ctx, ssio_step *step, const ssio_node *list)
{
    SS_TRY(SSIO_ALLOC(ctx, step->layout, 1));
    for (const ssio_node *polygon = list->first; polygon; polygon = polygon->next)
        SS_TRY(read_polygon(ctx, polygon, &step->layout->shapes));
    return SURFSIM_OK;
}

static surfsim_status read_mask(ssio_job *job, const ssio_wafer_plan *plan, ssio_step *step)
{
    (void)plan;
    surfsim_mask_params *mask = &step->mask;
    surfsim_mask_params_init(mask, sizeof *mask);
    surfsim_layout_params source;
    surfsim_layout_params_init(&source, sizeof source);
    const char *file, *unit;
    const ssio_node *polygons, *given;
    const ssio_field fields[] = {
        {"file", .text = &file},
        {"layer", .text = &source.layer_name},
        {"cell", .text = &source.cell},
        {"unit", .text = &unit},
        {"nested", .integer = &source.nested, .choices = nested_choices},
        {"pixel_size", .number = &source.pixel_um, .quantity = SSIO_LENGTH_UM,
         .range = SSIO_POSITIVE},
        {"origin", .number = source.origin_um, .count = 2, .quantity = SSIO_LENGTH_UM},
        {"polygons", .list = &polygons},
        {"drawn", .integer = &mask->drawn, .choices = drawn_choices},
        {"material", .text = &mask->material},
        {"thickness", .number = &mask->thickness_um, .quantity = SSIO_LENGTH_UM,
         .range = SSIO_POSITIVE},
        {"side", .integer = &mask->side, .choices = ssio_sides},
        {"rotate", .number = &mask->rotate_deg, .quantity = SSIO_ANGLE_DEG},
        {"offset", .number = mask->offset_um, .count = 2, .quantity = SSIO_LENGTH_UM},
        {"bias", .number = &mask->bias_um, .quantity = SSIO_LENGTH_UM},
        SSIO_RESOLUTION_FIELD(&step->resolution_um),
    };
    SS_TRY(ssio_read_fields(job->ctx, step->node, fields, SS_COUNT(fields)));
    SS_TRY(ssio_check_material(job->ctx, step->node));
    SS_TRY(ssio_read_one_of(job->ctx, step->node, (const char *const[]){"file", "polygons", NULL},
                            &given));
    SS_TRY(check_source_keys(job->ctx, step->node, given->text));
    SS_TRY(given->text ? read_file(job, step, given, &source)
                       : read_polygons(job->ctx, step, given));
    mask->shapes = surfsim_layout_polygons(step->layout);
    return SURFSIM_OK;
}

static surfsim_status run_mask(ssio_wafer_run *run, const ssio_step *step)
{
    ssio_json *json = &run->job->results;
    ssio_json_text(json, "material", step->mask.material);
    ssio_json_text(json, "side", ssio_choice_name(ssio_sides, step->mask.side));
    ssio_json_text(json, "drawn", ssio_choice_name(drawn_choices, step->mask.drawn));
    ssio_json_count(json, "polygons", step->mask.shapes.count);
    return surfsim_wafer_mask(run->wafer, &step->mask);
}

const ssio_step_kind ssio_mask_step = {"mask", read_mask, run_mask};

static surfsim_status read_deposit(ssio_job *job, const ssio_wafer_plan *plan, ssio_step *step)
{
    (void)plan;
    surfsim_mask_params *film = &step->mask;
    surfsim_mask_params_init(film, sizeof *film);
    const ssio_field fields[] = {
        {"material", .text = &film->material, .required = true},
        {"thickness", .number = &film->thickness_um, .quantity = SSIO_LENGTH_UM,
         .range = SSIO_POSITIVE, .required = true},
        {"side", .integer = &film->side, .choices = ssio_sides},
        SSIO_RESOLUTION_FIELD(&step->resolution_um),
    };
    SS_TRY(ssio_read_fields(job->ctx, step->node, fields, SS_COUNT(fields)));
    return ssio_check_material(job->ctx, step->node);
}

static surfsim_status run_deposit(ssio_wafer_run *run, const ssio_step *step)
{
    surfsim_deposit_params film;
    surfsim_deposit_params_init(&film, sizeof film);
    film.material = step->mask.material;
    film.thickness_um = step->mask.thickness_um;
    film.side = step->mask.side;
    ssio_json *json = &run->job->results;
    ssio_json_text(json, "material", film.material);
    ssio_json_text(json, "side", ssio_choice_name(ssio_sides, film.side));
    ssio_json_number(json, "thickness_um", film.thickness_um);
    return surfsim_wafer_deposit(run->wafer, &film);
}

const ssio_step_kind ssio_deposit_step = {"deposit", read_deposit, run_deposit};

static surfsim_status read_strip(ssio_job *job, const ssio_wafer_plan *plan, ssio_step *step)
{
    const ssio_field fields[] = {
        {"material", .text = &step->stripped_material, .required = true},
        SSIO_RESOLUTION_FIELD(&step->resolution_um),
    };
    SS_TRY(step->node->kind == SSIO_NODE_MAP
               ? ssio_read_fields(job->ctx, step->node, fields, SS_COUNT(fields))
               : ssio_read_field(job->ctx, step->node, &fields[0]));
    ssio_suggestion films = {.given = step->stripped_material};
    bool is_found = false;
    for (size_t i = 0; i < plan->step_count; i++)
        if (ssio_film_remains(plan, i) &&
            ss_alike(step->stripped_material, plan->steps[i].mask.material)) {
            plan->steps[i].stripped_by = step->number;
            is_found = true;
        }
    if (is_found)
        return SURFSIM_OK;
    for (size_t i = 0; i < plan->step_count; i++)
        if (ssio_film_remains(plan, i))
            ssio_suggestion_offer(&films, plan->steps[i].mask.material);
    return ssio_node_fail(job->ctx, step->node,
                          "there is no film of \"%.80s\" to strip; the films at this step: %s",
                          step->stripped_material, films.accepted[0] ? films.accepted : "none");
}

static surfsim_status run_strip(ssio_wafer_run *run, const ssio_step *step)
{
    ssio_json_text(&run->job->results, "material", step->stripped_material);
    return surfsim_wafer_strip(run->wafer, step->stripped_material);
}

const ssio_step_kind ssio_strip_step = {"strip", read_strip, run_strip};
