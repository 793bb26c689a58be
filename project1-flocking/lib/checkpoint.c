/* A flock as bytes, and back. After the heading come the seeds, the noises and the state. */
#include "common/lib/checks.h"
#include "flock_job.h"

enum { FORMAT_VERSION = 1, MODEL_ROOM = 128 };
static const char magic[8] = "UPSWFLOK";

typedef struct {
    char magic[sizeof magic];
    uint32_t version, has_own_noises;
    uint64_t members, member_size, steps;
    union {
        upsw_flock_model model; /* with its own size */
        char room[MODEL_ROOM];
    };
} heading;
_Static_assert(sizeof(upsw_flock_model) <= MODEL_ROOM, "a longer model needs a new format");

typedef struct {
    upsw_array seeds, noises, state;
} contents;

static size_t size_for(size_t members, size_t member_size)
{
    return sizeof(heading) +
           members * (sizeof(uint64_t) + sizeof(float) + member_size * sizeof(boid));
}

static contents contents_of(const heading *head)
{
    const uint64_t *seeds = (const uint64_t *)(head + 1);
    const float *noises = (const float *)(seeds + head->members);
    return (contents){
        UPSW_ARRAY(seeds, head->members), UPSW_ARRAY(noises, head->members),
        UPSW_ARRAY(noises + head->members, head->members * head->member_size * UPSW_BOID_FLOATS)};
}

static upsw_status check_bytes(upsw_context *ctx, upsw_array checkpoint)
{
    UPSW_TRY(upsw_check_host_array(ctx, "checkpoint", checkpoint));
    if ((uintptr_t)checkpoint.data % _Alignof(heading) != 0)
        return UPSW_REFUSE(ctx, "checkpoint is not aligned to %zu bytes", _Alignof(heading));
    return upsw_check_type(ctx, "checkpoint", checkpoint, UPSW_U8);
}

size_t upsw_flock_checkpoint_size(const upsw_flock *flock)
{
    return flock ? size_for(flock->members, flock->member_size) : 0;
}

upsw_status upsw_flock_save(upsw_flock *flock, upsw_array checkpoint)
{
    UPSW_TRY(upsw_check_flock_array(flock, "checkpoint", checkpoint, UPSW_U8,
                                    upsw_flock_checkpoint_size(flock)));
    UPSW_TRY(check_bytes(flock->ctx, checkpoint));
    heading *head = checkpoint.data;
    *head = (heading){.version = FORMAT_VERSION,
                      flock->has_own_noises,
                      flock->members,
                      flock->member_size,
                      .room = {0}};
    memcpy(head->magic, magic, sizeof magic);
    head->model.size =
        offsetof(upsw_flock_model, predator_position) + sizeof head->model.predator_position;
    UPSW_TRY(upsw_flock_get_model(flock, &head->model));
    const contents parts = contents_of(head);
    UPSW_TRY(upsw_flock_get_state(flock, parts.state));
    UPSW_TRY(upsw_flock_get_members(flock, parts.seeds, parts.noises));
    return upsw_flock_get_steps(flock, &head->steps);
}

static upsw_status check_heading(upsw_context *ctx, upsw_array checkpoint)
{
    const heading *head = checkpoint.data;
    const size_t most = UINT32_MAX;
    if (checkpoint.count < sizeof *head || memcmp(head->magic, magic, sizeof magic) != 0)
        return UPSW_REFUSE(ctx, "this is not a flock's checkpoint");
    if (head->version != FORMAT_VERSION)
        return UPSW_REFUSE(
            ctx, "the checkpoint has the format version %u, and this Upsweep reads only %d",
            head->version, FORMAT_VERSION);
    if (head->members > most || head->member_size > most ||
        head->members * head->member_size > most ||
        checkpoint.count != size_for(head->members, head->member_size))
        return UPSW_REFUSE(
            ctx,
            "the checkpoint is cut short or damaged: its %zu bytes are not what its heading says",
            checkpoint.count);
    return UPSW_OK;
}

static upsw_status restore(upsw_context *ctx, upsw_flock **flock, const heading *head)
{
    const contents parts = contents_of(head);
    UPSW_TRY(upsw_open_flock(ctx, flock, &head->model, head->member_size, parts.seeds));
    if (head->has_own_noises)
        UPSW_TRY(upsw_flock_set_noises(*flock, parts.noises));
    UPSW_TRY(upsw_check_boids(*flock, &(*flock)->model, parts.state.data));
    UPSW_TRY(upsw_flock_set_state(*flock, parts.state));
    return upsw_copy(ctx, UPSW_ARRAY(&head->steps, 1), UPSW_ARRAY((*flock)->steps, 1));
}

upsw_status upsw_flock_load(upsw_context *ctx, upsw_flock **flock, upsw_array checkpoint)
{
    if (flock)
        *flock = NULL;
    UPSW_TRY(upsw_check_context(ctx));
    if (!flock)
        return UPSW_REFUSE(ctx, "flock is NULL");
    UPSW_TRY(check_bytes(ctx, checkpoint));
    UPSW_TRY(check_heading(ctx, checkpoint));
    const upsw_status status = restore(ctx, flock, checkpoint.data);
    if (status != UPSW_OK) {
        upsw_flock_destroy(*flock);
        *flock = NULL;
    }
    return status;
}
