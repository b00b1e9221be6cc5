#include "cluster.h"

#include "commands.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#ifdef SURFSIM_HAS_MPI
#include <mpi.h>
#endif

/* 0 if it is not set. */
static int32_t read_variable(const char *name)
{
    const char *text = getenv(name);
    const long value = text ? strtol(text, NULL, 10) : 0;
    return value > 0 && value <= INT32_MAX ? (int32_t)value : 0;
}

/* PoCL starts a thread for each of the machine's processors, whatever a rank is bound to. */
static void share_processors(int32_t local_rank_count)
{
    static const char *const names[] = {"POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT"};
    if (getenv(names[0]) || getenv(names[1]))
        return;
    long threads = sysconf(_SC_NPROCESSORS_ONLN) / local_rank_count;
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0 && CPU_COUNT(&allowed) < threads)
        threads = CPU_COUNT(&allowed);
#endif
    char text[24];
    snprintf(text, sizeof text, "%ld", threads > 1 ? threads : 1);
    setenv(names[0], text, 1);
    setenv(names[1], text, 1);
}

#ifdef SURFSIM_HAS_MPI

enum {
    TAG = 0,
    FAREWELL_MS = 30000
};

/* Processes that fill one PoCL cache at once can spoil each other's files. */
static void use_own_kernel_cache(int32_t rank)
{
    const char *caches = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    const bool has_caches = caches && caches[0];
    if (rank == 0 || (!has_caches && !home))
        return;
    char path[PATH_MAX];
    const int length = snprintf(path, sizeof path, "%s%s/pocl/rank-%d", has_caches ? caches : home,
                                has_caches ? "" : "/.cache", rank);
    if (length < (int)sizeof path)
        setenv("POCL_CACHE_DIR", path, 0);
}

static bool send_message(void *user, int32_t to, const void *data, size_t bytes)
{
    (void)user;
    return bytes <= INT_MAX &&
           MPI_Send(data, (int)bytes, MPI_BYTE, to, TAG, MPI_COMM_WORLD) == MPI_SUCCESS;
}

static bool probe_message(void *user, int32_t *from, size_t *bytes)
{
    (void)user;
    int has_come = 0, count = 0;
    MPI_Status facts;
    /* Open MPI looks first and only then takes in what has come. */
    for (int look = 0; look < 2 && !has_come; look++)
        MPI_Iprobe(MPI_ANY_SOURCE, TAG, MPI_COMM_WORLD, &has_come, &facts);
    if (!has_come)
        return false;
    MPI_Get_count(&facts, MPI_BYTE, &count);
    *from = facts.MPI_SOURCE;
    *bytes = (size_t)count;
    return true;
}

static bool receive_message(void *user, int32_t from, void *data, size_t bytes)
{
    (void)user;
    return MPI_Recv(data, (int)bytes, MPI_BYTE, from, TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE) ==
           MPI_SUCCESS;
}

static int start_mpi(surfsim_cluster *cluster)
{
    /* The environment must be final before MPI starts its threads. */
    use_own_kernel_cache(read_variable("OMPI_COMM_WORLD_RANK"));
    int threading;
    if (MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &threading) != MPI_SUCCESS)
        return finish(SURFSIM_ERR_IO, "cannot start MPI");
    MPI_Comm_rank(MPI_COMM_WORLD, &cluster->rank);
    MPI_Comm_size(MPI_COMM_WORLD, &cluster->rank_count);
    cluster->send = send_message;
    cluster->probe = probe_message;
    cluster->receive = receive_message;
    if (cluster->rank > 0 && !freopen("/dev/null", "w", stdout))
        return finish(SURFSIM_ERR_IO, "cannot silence this rank's standard output");
    return EXIT_SUCCESS;
}

/* False if some rank does not come, as when the ranks have lost contact. */
static bool meet_all_ranks(void)
{
    MPI_Request barrier;
    int is_complete = 0;
    MPI_Ibarrier(MPI_COMM_WORLD, &barrier);
    for (int waited_ms = 0; !is_complete && waited_ms < FAREWELL_MS; waited_ms++) {
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
        MPI_Test(&barrier, &is_complete, MPI_STATUS_IGNORE);
    }
    return is_complete;
}

int cluster_finish(const surfsim_cluster *cluster, surfsim_status status, const char *message)
{
    const bool is_first = cluster->rank == 0;
    const int exit_status = is_first ? finish(status, message) : exit_status_of(status);
    if (cluster->rank_count == 0)
        return exit_status;
    if (status != SURFSIM_OK && !meet_all_ranks())
        MPI_Abort(MPI_COMM_WORLD, is_first ? exit_status : finish(status, message));
    MPI_Finalize();
    return exit_status;
}

#else

static int start_mpi(surfsim_cluster *cluster)
{
    (void)cluster;
    return finish(SURFSIM_ERR_ARGUMENT,
                  "this surfsim was built without MPI, so each rank would do all the work; install "
                  "Open MPI (Debian: libopenmpi-dev) and build again");
}

int cluster_finish(const surfsim_cluster *cluster, surfsim_status status, const char *message)
{
    (void)cluster;
    return finish(status, message);
}

#endif

int cluster_join(surfsim_cluster *cluster)
{
    *cluster = (surfsim_cluster){0};
    const int32_t local_rank_count = read_variable("OMPI_COMM_WORLD_LOCAL_SIZE");
    if (local_rank_count == 0)
        return EXIT_SUCCESS;
    share_processors(local_rank_count);
    if (read_variable("OMPI_COMM_WORLD_SIZE") <= 1)
        return EXIT_SUCCESS;
    cluster->local_rank = read_variable("OMPI_COMM_WORLD_LOCAL_RANK");
    cluster->local_rank_count = local_rank_count;
    return start_mpi(cluster);
}
