/* An OpenCL layer that keeps compiled programs in the folder $PROGRAM_CACHE, for testing on a
 * driver that has no cache. Name it in OPENCL_LAYERS. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The caller keeps its unbuilt program, and gets kernels from the one that was loaded. */
typedef struct stand_in {
    struct stand_in *next;
    cl_program unbuilt, loaded;
} stand_in;

static cl_icd_dispatch driver, layer;
static stand_in *stand_ins;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void *allocate(size_t bytes)
{
    void *memory = calloc(bytes + 1, 1);
    if (!memory)
        abort();
    return memory;
}

static void name_file(cl_program program, cl_device_id device, const char *options, char *path)
{
    char name[256] = "", version[256] = "";
    size_t bytes = 0;
    driver.clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL);
    driver.clGetDeviceInfo(device, CL_DRIVER_VERSION, sizeof version, version, NULL);
    driver.clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, NULL, &bytes);
    char *source = allocate(bytes);
    driver.clGetProgramInfo(program, CL_PROGRAM_SOURCE, bytes, source, NULL);
    const char *const parts[] = {name, version, options ? options : "", source};
    uint64_t fnv = 0xCBF29CE484222325;
    for (size_t p = 0; p < sizeof parts / sizeof *parts; p++)
        for (const char *at = parts[p]; *at; at++)
            fnv = (fnv ^ (unsigned char)*at) * 0x100000001B3;
    free(source);
    snprintf(path, PATH_MAX, "%s/%016" PRIx64, getenv("PROGRAM_CACHE"), fnv);
}

static cl_program load(cl_program unbuilt, cl_device_id device, const char *path)
{
    struct stat facts;
    FILE *file = stat(path, &facts) == 0 ? fopen(path, "rb") : NULL;
    if (!file)
        return NULL;
    unsigned char *binary = allocate((size_t)facts.st_size);
    const size_t bytes = fread(binary, 1, (size_t)facts.st_size, file);
    fclose(file);
    cl_context context = NULL;
    driver.clGetProgramInfo(unbuilt, CL_PROGRAM_CONTEXT, sizeof(cl_context), &context, NULL);
    cl_program loaded = driver.clCreateProgramWithBinary(
        context, 1, &device, &bytes, (const unsigned char *[]){binary}, NULL, NULL);
    free(binary);
    return loaded;
}

static void store(cl_program built, const char *path)
{
    size_t bytes = 0;
    driver.clGetProgramInfo(built, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes, NULL);
    unsigned char *binary = allocate(bytes);
    driver.clGetProgramInfo(built, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL);
    char draft[PATH_MAX + 8];
    snprintf(draft, sizeof draft, "%s.XXXXXX", path);
    const int file = mkstemp(draft);
    if (file >= 0) {
        if (write(file, binary, bytes) != (ssize_t)bytes || rename(draft, path) != 0)
            unlink(draft);
        close(file);
    }
    free(binary);
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices,
                    const char *options, void (*notify)(cl_program, void *), void *user)
{
    if (count != 1 || notify || !getenv("PROGRAM_CACHE"))
        return driver.clBuildProgram(program, count, devices, options, notify, user);
    char path[PATH_MAX];
    name_file(program, devices[0], options, path);
    cl_program loaded = load(program, devices[0], path);
    const cl_int code =
        driver.clBuildProgram(loaded ? loaded : program, 1, devices, options, NULL, NULL);
    if (loaded) {
        stand_in *made = allocate(sizeof *made);
        pthread_mutex_lock(&lock);
        *made = (stand_in){stand_ins, program, loaded};
        stand_ins = made;
        pthread_mutex_unlock(&lock);
    } else if (code == CL_SUCCESS) {
        store(program, path);
    }
    return code;
}

static stand_in **find(cl_program unbuilt)
{
    stand_in **link = &stand_ins;
    while (*link && (*link)->unbuilt != unbuilt)
        link = &(*link)->next;
    return link;
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *code)
{
    pthread_mutex_lock(&lock);
    const stand_in *found = *find(program);
    pthread_mutex_unlock(&lock);
    return driver.clCreateKernel(found ? found->loaded : program, name, code);
}

static cl_int release(cl_program program)
{
    pthread_mutex_lock(&lock);
    stand_in **link = find(program), *found = *link;
    if (found)
        *link = found->next;
    pthread_mutex_unlock(&lock);
    if (found)
        driver.clReleaseProgram(found->loaded);
    free(found);
    return driver.clReleaseProgram(program);
}

cl_int clGetLayerInfo(cl_layer_info key, size_t room, void *value, size_t *bytes)
{
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (key != CL_LAYER_API_VERSION || (value && room < sizeof version))
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, &version, sizeof version);
    if (bytes)
        *bytes = sizeof version;
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint count, const cl_icd_dispatch *target, cl_uint *layer_count,
                   const cl_icd_dispatch **layer_out)
{
    const size_t known = sizeof driver / sizeof(void *);
    *layer_count = count < known ? count : (cl_uint)known;
    memcpy(&driver, target, *layer_count * sizeof(void *));
    layer = driver;
    layer.clBuildProgram = build;
    layer.clCreateKernel = create_kernel;
    layer.clReleaseProgram = release;
    *layer_out = &layer;
    return CL_SUCCESS;
}
