"""The part of the C API that the plug-in calls. A test compares all of it with the headers."""

import ctypes as c
import os
from pathlib import Path
from typing import Any

from .job import Refusal

LIBRARY_VARIABLE = "SURFSIM_LIBRARY_PATH"
# The second needs the first.
LIBRARIES = ("libsurfsim.so.0", "libsurfsim-io.so.0")
# `meson install` writes this: the libraries' folder from the package's, and then in full.
INSTALLED_FOLDERS = Path(__file__).resolve().parents[2] / "library_folders.txt"

CONSTANTS = {
    "SURFSIM_OK": 0,
    "SURFSIM_CANCELLED": 1,
    "SURFSIM_SIDE_TOP": 1,
    "SURFSIM_SIDE_BOTTOM": 2,
    "SURFSIM_SIDE_BOTH": 3,
    "SURFSIM_DRAWN_OPEN": 0,
    "SURFSIM_DRAWN_COVERED": 1,
    "SURFSIM_UNTIL_TIME": 0,
    "SURFSIM_UNTIL_DEPTH": 1,
    "SURFSIM_UNTIL_THROUGH": 2,
    "SURFSIM_CUTAWAY_AUTO": 0,
    "SURFSIM_CUTAWAY_CORNER": 1,
    "SURFSIM_CUTAWAY_X": 2,
    "SURFSIM_CUTAWAY_Y": 3,
    "SURFSIM_CUTAWAY_NONE": 4,
}

# C's name for each type that the declarations below pass by value. Structs are added to it.
TYPES: dict[str, Any] = {
    "void": None,
    "bool": c.c_bool,
    "char": c.c_char,
    "double": c.c_double,
    "int32_t": c.c_int32,
    "int64_t": c.c_int64,
    "uint64_t": c.c_uint64,
    "size_t": c.c_size_t,
    "surfsim_status": c.c_int,
    "const char *": c.c_char_p,
}

# Each member is a type and a name, as in C.
STRUCTS = {
    "surfsim_context_params": """size_t size; const char *device; surfsim_progress_fn *progress;
        surfsim_warning_fn *warning; void *user""",
    "surfsim_device_info": """size_t size; char id[16]; char name[256]; char platform[256];
        char driver[128]; uint64_t memory_bytes; int32_t compute_units;
        int32_t shares_host_memory""",
    "surfsim_etchant_params": """size_t size; const char *name; double concentration_wt_percent;
        double temperature_c; double rate_100_um_per_min; double corner_undercut;
        double oxide_selectivity; const surfsim_plane_rate *planes; size_t plane_count;
        const surfsim_site_rate *sites; size_t site_count; const char *source""",
    "surfsim_etchant_info": """size_t size; const char *name; const char *source;
        double concentration_wt_percent; double temperature_c; double rate_100_um_per_min;
        double corner_undercut; double worst_fit_error; double oxide_rate_um_per_min;
        const surfsim_plane_rate *planes; size_t plane_count; const surfsim_site_rate *sites;
        size_t site_count""",
    "surfsim_polygons": "const double *xy_um; const size_t *vertex_counts; size_t count",
    "surfsim_wafer_params": """size_t size; int32_t orientation[3]; int32_t sides;
        double x_axis[3]; double window_um[4]; double thickness_um; double resolution_um;
        const surfsim_buried_layer *layers; size_t layer_count""",
    "surfsim_mask_params": """size_t size; surfsim_polygons shapes; const char *material;
        double thickness_um; double rotate_deg; double offset_um[2]; double bias_um;
        int32_t drawn; int32_t side""",
    "surfsim_wet_etch_params": """size_t size; const surfsim_etchant *etchant; double time_s;
        double depth_um; double pause_every_s; int32_t until; int32_t side; int32_t stepping;
        int32_t reserved""",
    "surfsim_wet_etch_report": """size_t size; double time_s; uint64_t time_steps;
        uint64_t atoms_removed; uint64_t surface_atoms; int32_t finished; int32_t through""",
    "surfsim_view": """size_t size; const void *data; int64_t shape[3]; double origin[3];
        double spacing[3]; int32_t type; int32_t components""",
    "surfsim_cutaway_params": """size_t size; int32_t width; int32_t height; double azimuth_deg;
        double elevation_deg; double at_um[2]; const char *const *translucent;
        size_t translucent_count; int32_t cut; int32_t quality""",
    "surfsim_picture_params": """size_t size; const char *title; double sections_um[2];
        const surfsim_cutaway_params *cutaway; int32_t cutaway_rows; int32_t reserved""",
}

CALLBACKS = {
    "surfsim_progress_fn": "bool (void *, double)",
    "surfsim_warning_fn": "void (void *, const char *)",
}

FUNCTIONS = {
    "surfsim_context_create": "surfsim_status (const surfsim_context_params *, surfsim_context **)",
    "surfsim_context_destroy": "void (surfsim_context *)",
    "surfsim_context_message": "const char *(const surfsim_context *)",
    "surfsim_context_device": "surfsim_status (surfsim_context *, surfsim_device_info *)",
    "surfsim_etchant_create": """surfsim_status (surfsim_context *,
        const surfsim_etchant_params *, surfsim_etchant **)""",
    "surfsim_etchant_read": """surfsim_status (surfsim_context *, const char *,
        const surfsim_etchant_params *, surfsim_etchant **)""",
    "surfsim_etchant_describe": "void (const surfsim_etchant *, surfsim_etchant_info *)",
    "surfsim_etchant_destroy": "void (surfsim_etchant *)",
    "surfsim_layout_read": """surfsim_status (surfsim_context *, const char *,
        const surfsim_layout_params *, surfsim_layout **)""",
    "surfsim_layout_polygons": "surfsim_polygons (const surfsim_layout *)",
    "surfsim_layout_destroy": "void (surfsim_layout *)",
    "surfsim_wafer_create": """surfsim_status (surfsim_context *, const surfsim_wafer_params *,
        surfsim_wafer **)""",
    "surfsim_wafer_destroy": "void (surfsim_wafer *)",
    "surfsim_wafer_mask": "surfsim_status (surfsim_wafer *, const surfsim_mask_params *)",
    "surfsim_wafer_wet_etch": "surfsim_status (surfsim_wafer *, const surfsim_wet_etch_params *)",
    "surfsim_wafer_wet_etch_report": "void (const surfsim_wafer *, surfsim_wet_etch_report *)",
    "surfsim_wafer_map": "surfsim_status (surfsim_wafer *, const char *, surfsim_view *)",
    "surfsim_wafer_unmap": "void (surfsim_wafer *, surfsim_view *)",
    "surfsim_wafer_probe": "surfsim_status (surfsim_wafer *, const double *, size_t, int32_t *)",
    "surfsim_wafer_write_cutaway": """surfsim_status (surfsim_context *, surfsim_wafer *,
        const char *, const surfsim_cutaway_params *)""",
    "surfsim_wafer_write_picture": """surfsim_status (surfsim_context *, surfsim_wafer *,
        const char *, const surfsim_picture_params *)""",
} | {f"{name}_init": f"void ({name} *, size_t)" for name in STRUCTS if name.endswith("_params")}


def type_of(text: str) -> Any:
    text = text.strip()
    return c.c_void_p if text.endswith("*") and text not in TYPES else TYPES[text]


def members_of(struct: str) -> list[tuple[str, str, int]]:
    """The name and C type of each, and its length if it is an array, otherwise 0."""
    members = []
    for declaration in STRUCTS[struct].split(";"):
        declaration, _, length = declaration.strip().rstrip("]").partition("[")
        name = declaration.replace("*", " ").split()[-1]
        members.append((name, declaration.removesuffix(name).strip(), int(length or 0)))
    return members


def signature_of(text: str) -> list[Any]:
    """The result's type, and then the parameters'."""
    result, _, parameters = text.rstrip(")").partition("(")
    return [type_of(part) for part in (result, *parameters.split(","))]


def define_types() -> None:
    for name, text in CALLBACKS.items():
        TYPES[f"{name} *"] = c.CFUNCTYPE(*signature_of(text))
    for name in STRUCTS:
        fields = [
            (member, type_of(kind) * length if length else type_of(kind))
            for member, kind, length in members_of(name)
        ]
        # Without slots, a misspelt member would be set in silence.
        TYPES[name] = type(name, (c.Structure,), {"_fields_": fields, "__slots__": ()})


define_types()


def constant(group: str, choice: str) -> int:
    return CONSTANTS[f"SURFSIM_{group}_{choice}".upper()]


def open_library(name: str) -> c.CDLL:
    given = [Path(folder) for folder in os.environ.get(LIBRARY_VARIABLE, "").split(":") if folder]
    folders = given
    if not given and INSTALLED_FOLDERS.is_file():
        lines = INSTALLED_FOLDERS.read_text(encoding="utf-8").splitlines()
        folders = [INSTALLED_FOLDERS.parent / line for line in lines]
    found = next((str(folder / name) for folder in folders if (folder / name).exists()), None)
    if given and not found:
        raise Refusal(f"{name} is not in {LIBRARY_VARIABLE}, which is {':'.join(map(str, given))}.")
    try:
        return c.CDLL(found or name)
    except OSError as error:
        raise Refusal(
            f"{name} cannot be loaded ({error}). Install libsurfsim, or start KLayout with "
            f"{LIBRARY_VARIABLE} set to the folder that holds it."
        ) from None


def load_functions() -> dict[str, Any]:
    # A look-up in libsurfsim-io also searches what it links.
    library = [open_library(name) for name in LIBRARIES][-1]
    functions = {}
    for name, text in FUNCTIONS.items():
        if not hasattr(library, name):
            raise Refusal(f"{library._name} lacks {name}; it is older than this plug-in.")
        functions[name] = function = getattr(library, name)
        function.restype, *function.argtypes = signature_of(text)
    return functions
