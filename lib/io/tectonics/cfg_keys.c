/* The keys of DynEarthSol that set nothing here, and the reading of a section. */
#include "io/tectonics/cfg.h"

#include "core/ascii.h"
#include "io/file.h"
#include "io/words.h"

#include <math.h>
#include <string.h>

static const char *const sections[] = {"sim", "mesh", "markers", "control", "bc",
                                       "ic",  "mat",  "monitor", "debug"};

/* Each list of keys has a blank before and after every one. */

/* Features that are lacking, which the key must leave off. */
static const struct {
    const char *section, *keys;
    double off; /* NaN if any value asks for the feature */
    const char *feature;
} lacking[] = {
    {"sim", " is_restarting ", 0,
     "a restart from DynEarthSol's checkpoint (--resume goes on from ours)"},
    {"sim", " seismic_moment_calculate_output ", 0, "the output of seismic moments"},
    {"monitor", " enabled ", 0, "monitoring at points"},
    {"mesh", " meshing_sediment ", 0, "refinement in sediment"},
    {"markers", " init_marker_option ", 1, "any placing of markers but at random"},
    {"markers", " replenishment_option ", 2, "any new marker's material but the nearest one's"},
    {"control", " has_hydraulic_diffusion ", 0, "pore pressure"},
    {"control", " has_hydration_processes ", 0, "hydration"},
    {"control", " has_PT PT_jump ", 0, "pseudo-transient iteration"},
    {"control", " use_global_velocity_scaling ", 0, "scaling by the greatest velocity"},
    {"control", " surf_diff_ratio_terrig surf_diff_ratio_marine ", 1,
     "a surface diffusivity that differs on land and at sea"},
    {"bc", " has_elastic_foundation ", 0, "an elastic foundation"},
    {"bc", " stress_bc_x0 stress_bc_x1 stress_bc_y0 stress_bc_y1 stress_bc_z0 stress_bc_z1 ", 0,
     "a stress on a boundary"},
    {"bc",
     " vbc_val_x0_ratio0 vbc_val_x0_ratio1 vbc_val_x0_ratio2 vbc_val_x0_ratio3 vbc_val_x1_ratio0 "
     "vbc_val_x1_ratio1 vbc_val_x1_ratio2 vbc_val_x1_ratio3 ",
     1, "a wall velocity that changes with depth"},
    {"bc", " vbc_period_x0_ratio vbc_period_x1_ratio ", 1, "a wall velocity that changes in time"},
    {"bc", " vbc_val_z1_loading_period ", NAN, "a wall velocity that changes in time"},
    {"bc", " bottom_shear_zone_thickness ", 0, "a shear zone at the bottom"},
    {"ic", " isostasy_adjustment_time_in_yr ", 0, "isostatic adjustment before the run"},
    {"ic", " has_body_force_adjustment ", 0, "pseudo-transient iteration"},
    {"ic", " excess_pore_pressure ", 0, "pore pressure"},
    {"ic", " radiogenic_heat_dome_width_y ", 0, "a dome of heat that is not round"},
    {"mat", " phase_change_option ", 0, "a phase change"},
    {"mat", " porosity ", 0, "porosity"},
    {"mat", " state_var_model ", 0, "rate-and-state friction"}};

/* Hints to its meshers, its own files and screen, and the parameters of the features above and of
 * refused options. The summary lists those that a file gives. */
static const struct {
    const char *section, *keys;
} unused[] = {
    {"sim", " modelname info_display_step_interval restarting_from_modelname restarting_from_frame "
            "has_initial_checkpoint has_marker_output earthquake_output_step_interval "
            "earthquake_start_factor earthquake_end_factor hdf5_compression_level "},
    {"monitor",
     " step_interval num_points points_x points_y points_z points_unit remesh_rebind_mode "
     "output_prefix write_header output_coord output_velocity output_force output_temperature "
     "output_pore_pressure output_bcflag output_stress output_strain output_strain_rate "
     "output_plastic_strain output_plastic_strain_rate output_radiogenic_source output_density "
     "output_mesh_quality output_viscosity output_material output_dynamic_friction "
     "output_state_variable "},
    {"mesh", " meshing_verbosity tetgen_optlevel sediment_size min_angle max_steiner_factor "
             "min_tet_angle max_ratio poly_filename exo_filename remesh_deborah_min "
             "remesh_deborah_max is_discarding_internal_segments mmg_debug mmg_verbose "
             "mmg_hmax_factor mmg_hmin_factor mmg_hausd_factor mmg_init_coarsening_factor "
             "use_mmg_init "},
    {"markers", " init_marker_spacing "},
    {"control",
     " surf_depo_universal surface_process_gospl_config_file gospl_coupling_frequency "
     "gospl_coupling_interval_in_yr gospl_coupling_mode gospl_velocity_coupling "
     "gospl_mesh_resolution gospl_mesh_perturbation gospl_mesh_padding terrig_sediment_diffusivity "
     "terrig_depth_coefficient terrig_sediment_volume terrig_sediment_area "
     "is_reporting_terrigenous_info hemipelagic_sedimentation_rate hemipelagic_width "
     "hemipelagic_max_depth pelagic_sedimentation_rate pelagic_increasing_width "
     "hydration_migration_speed PT_max_iter PT_relative_tolerance "},
    {"bc", " elastic_foundation_constant hbc_x0 hbc_x1 hbc_y0 hbc_y1 hbc_z0 hbc_z1 stress_val_x0 "
           "stress_val_x1 stress_val_y0 stress_val_y1 stress_val_z0 stress_val_z1 "
           "vbc_val_division_x0_min vbc_val_division_x0_max vbc_val_division_x1_min "
           "vbc_val_division_x1_max num_vbc_period_x0 num_vbc_period_x1 vbc_period_x0_time_in_yr "
           "vbc_period_x1_time_in_yr vbc_n0 vbc_n1 vbc_n2 vbc_n3 vbc_val_n0 vbc_val_n1 vbc_val_n2 "
           "vbc_val_n3 "},
    {"ic", " is_restarting_weakzone radiogenic_folding_depth radiogenic_heating_of_crust "
           "continental_plate_age_in_yr radiogenic_crustal_thickness lithospheric_thickness "
           "radiogenic_heat_dome_azimuth Temp_filename Nodes_filename Connectivity_filename "},
    {"mat", " is_plane_strain mattype_crust mattype_mantle mattype_depleted_mantle "
            "mattype_partial_melting_mantle mattype_oceanic_crust mattype_mor_extrusion "
            "convert_rate_oceanic_crust hydraulic_perm fluid_rho0 fluid_alpha fluid_bulk_modulus "
            "fluid_visc biot_coeff bulk_modulus_s direct_a evolution_b characteristic_velocity "
            "characteristic_distance "},
    {"debug", " dt has_two_layers_for "}};

static bool is_off(const ssio_node *node, double off)
{
    for (const ssio_node *item = node->first; item; item = item->next)
        if (!is_off(item, off))
            return false;
    if (!node->text)
        return node->kind == SSIO_NODE_LIST;
    for (const ssio_choice *word = ssio_switch; word->name; word++)
        if (ss_alike(node->text, word->name))
            return word->value == off;
    double value;
    return ssio_parse_number(node->text, NULL, &value) && value == off;
}

/* `suggestion` has been offered the keys that are read. */
static surfsim_status fail_unknown(surfsim_context *ctx, const char *section,
                                   const ssio_node *entry, ssio_suggestion *suggestion)
{
    char keys[2048] = "", advice[96] = "", *rest;
    for (size_t i = 0; i < SS_COUNT(lacking); i++)
        if (strcmp(lacking[i].section, section) == 0)
            ssio_format(keys + strlen(keys), sizeof keys - strlen(keys), "%s", lacking[i].keys);
    for (size_t i = 0; i < SS_COUNT(unused); i++)
        if (strcmp(unused[i].section, section) == 0)
            ssio_format(keys + strlen(keys), sizeof keys - strlen(keys), "%s", unused[i].keys);
    for (const char *key = strtok_r(keys, " ", &rest); key; key = strtok_r(NULL, " ", &rest))
        ssio_suggestion_offer(suggestion, key);
    if (suggestion->nearest)
        ssio_format(advice, sizeof advice, "; did you mean \"%s\"?", suggestion->nearest);
    return ssio_node_fail(ctx, entry, "unknown key \"%s.%.80s\"%s", section, entry->key, advice);
}

static surfsim_status check_other_key(const ssio_cfg *cfg, const char *section,
                                      const ssio_node *entry, ssio_suggestion *suggestion)
{
    surfsim_context *ctx = cfg->job->ctx;
    char name[192], advice[48] = "";
    ssio_format(name, sizeof name, "%s.%.80s", section, entry->key);
    for (size_t i = 0; i < SS_COUNT(lacking); i++) {
        if (strcmp(lacking[i].section, section) != 0 ||
            !ssio_is_listed(lacking[i].keys, entry->key))
            continue;
        if (is_off(entry, lacking[i].off))
            return SURFSIM_OK;
        if (!isnan(lacking[i].off))
            ssio_format(advice, sizeof advice, ", or set it to %g", lacking[i].off);
        return ssio_node_fail(ctx, entry, "%s asks for %s, which is not supported; leave it out%s",
                              name, lacking[i].feature, advice);
    }
    for (size_t i = 0; i < SS_COUNT(unused); i++) {
        if (strcmp(unused[i].section, section) == 0 && ssio_is_listed(unused[i].keys, entry->key)) {
            ssio_json_text(&cfg->plan->unused_keys, NULL, name);
            return cfg->plan->unused_keys.out_of_memory
                       ? ssio_fail(ctx, SURFSIM_ERR_MEMORY, "out of memory for the unused keys")
                       : SURFSIM_OK;
        }
    }
    return fail_unknown(ctx, section, entry, suggestion);
}

surfsim_status ssio_cfg_check_sections(const ssio_cfg *cfg)
{
    for (const ssio_node *node = cfg->root->first; node; node = node->next) {
        ssio_suggestion suggestion = {.given = node->key};
        size_t i = 0;
        while (i < SS_COUNT(sections) && !ssio_node_claim(node, sections[i]))
            ssio_suggestion_offer(&suggestion, sections[i++]);
        const bool is_map = node->kind == SSIO_NODE_MAP;
        if (is_map ? i < SS_COUNT(sections) : ssio_node_claim(node, "model"))
            continue;
        if (!is_map)
            return ssio_node_fail(cfg->job->ctx, node,
                                  "unknown key \"%.80s\"; write section.key, as in sim.max_steps",
                                  node->key);
        char advice[SSIO_MESSAGE_BYTES];
        ssio_suggestion_text(&suggestion, advice, sizeof advice);
        return ssio_node_fail(cfg->job->ctx, node, "unknown section \"%.80s\"; %s", node->key,
                              advice);
    }
    return SURFSIM_OK;
}

const ssio_node *ssio_cfg_place(const ssio_cfg *cfg, const char *section, const char *key)
{
    return ssio_key_place(ssio_key_place(cfg->root, section), key);
}

surfsim_status ssio_cfg_read_section(const ssio_cfg *cfg, const char *name,
                                     const ssio_field *fields, size_t count)
{
    surfsim_context *ctx = cfg->job->ctx;
    const ssio_node *section = ssio_node_find(cfg->root, name);
    for (const ssio_node *entry = section ? section->first : NULL; entry; entry = entry->next) {
        ssio_suggestion suggestion = {.given = entry->key};
        size_t i = 0;
        while (i < count && !ssio_node_claim(entry, fields[i].key))
            ssio_suggestion_offer(&suggestion, fields[i++].key);
        if (i == count) {
            SS_TRY(check_other_key(cfg, name, entry, &suggestion));
            continue;
        }
        char full_name[96];
        ssio_format(full_name, sizeof full_name, "%s.%s", name, entry->key);
        ssio_field field = fields[i];
        field.key = full_name;
        SS_TRY(ssio_read_field(ctx, entry, &field));
    }
    for (size_t i = 0; i < count; i++)
        if (fields[i].required && !ssio_node_find(section, fields[i].key))
            return ssio_node_fail(ctx, section ? section : cfg->root, "the file needs %s.%s", name,
                                  fields[i].key);
    return SURFSIM_OK;
}

surfsim_status ssio_cfg_read_list(surfsim_context *ctx, const ssio_node *node, ssio_cfg_list list,
                                  double *values)
{
    if (!node)
        return SURFSIM_OK;
    const bool is_list = node->kind == SSIO_NODE_LIST;
    const size_t given = is_list ? node->count : 1;
    if (given != list.count && !(list.repeats && given == 1))
        return ssio_node_fail(ctx, node, "%s is a list of %zu, and %s asks for %zu%s", node->key,
                              given, list.counted_by, list.count,
                              list.repeats && list.count > 1 ? ", or one for all" : "");
    const ssio_node *item = is_list ? node->first : node;
    for (size_t i = 0; i < list.count; i++) {
        SS_TRY(ssio_read_field(
            ctx, item, &(ssio_field){node->key, .number = &values[i], .range = list.range}));
        item = given > 1 ? item->next : item;
    }
    return SURFSIM_OK;
}

surfsim_status ssio_cfg_check_material(const ssio_cfg *cfg, const ssio_node *place, const char *key,
                                       double value)
{
    if (value >= 0 && value < (double)cfg->plan->rock_count && value == floor(value))
        return SURFSIM_OK;
    return ssio_node_fail(cfg->job->ctx, place,
                          "%s names material %g; mat.num_materials makes them 0 to %zu", key, value,
                          cfg->plan->rock_count - 1);
}
