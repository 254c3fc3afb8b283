#include "analysis/merge/team.h"

#include "base/error.h"
#include "settings/launcher.h"

#include <dlfcn.h>
#include <libiberty/libiberty.h>
#include <string.h>
#include <unistd.h>

/* A pointer in Open MPI and an int in MPICH. Either fills one register or one slot of the stack. */
typedef uintptr_t handle;

struct hl_mpi {
    int (*init)(int *argc, char ***argv);
    int (*finalize)(void);
    int (*comm_rank)(handle communicator, int *rank);
    int (*comm_size)(handle communicator, int *size);
    int (*send)(const void *, int count, handle type, int to, int tag, handle communicator);
    int (*recv)(void *, int count, handle type, int from, int tag, handle communicator,
                void *status);
    int (*bcast)(void *, int count, handle type, int root, handle communicator);
    int (*allreduce)(const void *, void *, int count, handle type, handle operation,
                     handle communicator);
    handle world, byte, uint64, sum;
};

/* MPICH's values, which Intel MPI, Cray MPICH and MVAPICH share. */
enum {
    MPICH_COMM_WORLD = 0x44000000,
    MPICH_BYTE = 0x4c00010d,
    MPICH_UINT64_T = 0x4c00083e,
    MPICH_SUM = 0x58000003,
};

enum { PIECE_SIZE = 1 << 30 }; /* MPI counts in ints */

static const char *const open_mpi_libraries[] = {"libmpi.so.40", "libmpi.so.20", nullptr};
static const char *const mpich_libraries[] = {"libmpi.so.12", "libmpich.so.12", "libmpi_cray.so.12",
                                              nullptr};

/* The MPI that can talk to this process's launcher; nullptr if there is none. */
static void *open_library(void)
{
    bool has_pmi = getenv("PMI_RANK") || getenv("PMI_ID") || getenv("PALS_RANKID");
    bool suits_open_mpi = getenv("OMPI_COMM_WORLD_RANK") || (getenv("PMIX_RANK") && !has_pmi);
    const char *const *names = suits_open_mpi ? open_mpi_libraries : mpich_libraries;
    void *library = nullptr;

    if (!suits_open_mpi && !has_pmi)
        return nullptr;
    /* Open MPI's plugins expect to find its symbols. */
    for (; *names && !library; names++)
        library = dlopen(*names, RTLD_LAZY | RTLD_GLOBAL);
    return library;
}

static handle find_handle(void *library, const char *open_mpi_name, handle mpich_value)
{
    void *object = dlsym(library, open_mpi_name);

    return object ? (handle)object : mpich_value;
}

static struct hl_mpi *load_mpi(void)
{
    void *library = open_library();

    if (!library)
        return nullptr;
    struct hl_mpi mpi = {
        .init = dlsym(library, "MPI_Init"),
        .finalize = dlsym(library, "MPI_Finalize"),
        .comm_rank = dlsym(library, "MPI_Comm_rank"),
        .comm_size = dlsym(library, "MPI_Comm_size"),
        .send = dlsym(library, "MPI_Send"),
        .recv = dlsym(library, "MPI_Recv"),
        .bcast = dlsym(library, "MPI_Bcast"),
        .allreduce = dlsym(library, "MPI_Allreduce"),
        .world = find_handle(library, "ompi_mpi_comm_world", MPICH_COMM_WORLD),
        .byte = find_handle(library, "ompi_mpi_byte", MPICH_BYTE),
        .uint64 = find_handle(library, "ompi_mpi_uint64_t", MPICH_UINT64_T),
        .sum = find_handle(library, "ompi_mpi_op_sum", MPICH_SUM),
    };
    return mpi.init ? xmemdup(&mpi, sizeof mpi, sizeof mpi) : nullptr;
}

bool hl_team_join(struct hl_team *team)
{
    struct hl_job job = hl_job_of(environ);

    *team = (struct hl_team){.size = 1};
    if (!job.is_rank || job.rank_count == 1)
        return true;
    team->mpi = load_mpi();
    if (team->mpi) {
        team->mpi->init(nullptr, nullptr);
        team->mpi->comm_rank(team->mpi->world, &team->rank);
        team->mpi->comm_size(team->mpi->world, &team->size);
    }
    if (team->size > 1)
        return true;
    /* An MPI that does not know the launcher makes each rank a job of its own. */
    hl_team_leave(team);
    if (job.rank == 0 && job.rank_count)
        hl_say("found no MPI library that works with this launcher, so rank 0 works alone");
    return job.rank == 0;
}

void hl_team_leave(struct hl_team *team)
{
    if (team->mpi)
        team->mpi->finalize();
    free(team->mpi);
    team->mpi = nullptr;
}

static int piece_at(const struct hl_message *message, size_t offset)
{
    return (int)HL_MIN(message->count - offset, PIECE_SIZE);
}

void hl_team_broadcast(const struct hl_team *team, struct hl_message *message)
{
    const struct hl_mpi *mpi = team->mpi;

    if (!mpi)
        return;
    mpi->bcast(&message->count, sizeof message->count, mpi->byte, 0, mpi->world);
    HL_RESERVE(*message, message->count);
    for (size_t offset = 0; offset < message->count; offset += PIECE_SIZE)
        mpi->bcast(message->at + offset, piece_at(message, offset), mpi->byte, 0, mpi->world);
}

void hl_team_sum(const struct hl_team *team, uint64_t *values, int count)
{
    const struct hl_mpi *mpi = team->mpi;

    if (!mpi)
        return;
    uint64_t *own = xmemdup(values, count * sizeof *values, count * sizeof *values);
    mpi->allreduce(own, values, count, mpi->uint64, mpi->sum, mpi->world);
    free(own);
}

static void send_message(const struct hl_mpi *mpi, const struct hl_message *message, int to)
{
    mpi->send(&message->count, sizeof message->count, mpi->byte, to, 0, mpi->world);
    for (size_t offset = 0; offset < message->count; offset += PIECE_SIZE)
        mpi->send(message->at + offset, piece_at(message, offset), mpi->byte, to, 0, mpi->world);
}

static struct hl_message receive_message(const struct hl_mpi *mpi, int from)
{
    struct hl_message message = {};
    uint64_t status[8]; /* room for any MPI's */

    mpi->recv(&message.count, sizeof message.count, mpi->byte, from, 0, mpi->world, status);
    HL_RESERVE(message, message.count);
    for (size_t offset = 0; offset < message.count; offset += PIECE_SIZE)
        mpi->recv(message.at + offset, piece_at(&message, offset), mpi->byte, from, 0, mpi->world,
                  status);
    return message;
}

/* MPI_Reduce cannot do this: it needs operands of one size. */
void hl_team_reduce(const struct hl_team *team, struct hl_message (*pack)(void *state),
                    void (*absorb)(void *state, const struct hl_message *message), void *state)
{
    int step = 1;

    for (; step < team->size && !(team->rank & step); step *= 2) {
        if (team->rank + step >= team->size)
            continue;
        struct hl_message message = receive_message(team->mpi, team->rank + step);
        absorb(state, &message);
        free(message.at);
    }
    if (team->rank) {
        struct hl_message message = pack(state);
        send_message(team->mpi, &message, team->rank - step);
        free(message.at);
    }
}

void hl_message_add(struct hl_message *message, const void *bytes, size_t size)
{
    HL_RESERVE(*message, message->count + size);
    if (size)
        memcpy(message->at + message->count, bytes, size);
    message->count += size;
}
