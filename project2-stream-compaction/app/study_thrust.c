/* The anatomy of one call of Thrust's scan, beside the same call with a caching allocator. */
#include "common/bench/timer.h"
#include "peers/peers.h"
#include "studies.h"
#include "workloads.h"

enum { ALLOCATING, WORKING, FREEING, PHASES, MOST_RUNS = 64 };

/* The details of the problem: each phase's time in each run. */
typedef struct {
    double times[PHASES][MOST_RUNS];
    int runs;
} phase_log;

#if UPSW_WITH_CUDA && !UPSW_EMULATED
static upsw_status log_phases(const problem *p)
{
    phase_log *log = (phase_log *)p->details;
    thrust_phases phases;
    UPSW_TRY(time_thrust_scan(p, &phases));
    if (log->runs < MOST_RUNS) {
        log->times[ALLOCATING][log->runs] = phases.allocating;
        log->times[WORKING][log->runs] = phases.working;
        log->times[FREEING][log->runs++] = phases.freeing;
    }
    return UPSW_OK;
}
#endif

static void dissect_at(bench *b, size_t count)
{
    static const char *const names[PHASES] = {"thrust_allocating", "thrust_working",
                                              "thrust_freeing"};
    const step cached = {"thrust_cached", ON_GPU, IF_TOOLKIT(scan_thrust_cached)};
    const step logged = {"thrust_in_phases", ON_GPU, IF_TOOLKIT(log_phases)};
    phase_log log = {.runs = 0};
    workload work = scan_ladder.make(count);
    work.details = &log;
    bench_begin(b, work);
    if (bench_step(b, &logged, DEFAULT_BLOCK_SIZE) > 0) {
        for (int phase = 0; phase < PHASES; phase++)
            bench_record(b, (result_row){work.name, .step = names[phase], count,
                                         .microseconds = median_of(log.times[phase], log.runs)});
    }
    bench_named(b, &scan_ladder, "thrust");
    bench_step(b, &cached, DEFAULT_BLOCK_SIZE);
    bench_named(b, &scan_ladder, "cub");
    bench_end(b, "cub");
}

void study_thrust(bench *b)
{
    for (size_t count = 1 << 12; b->gpu && count <= COURSE_COUNT; count *= 64)
        dissect_at(b, count);
}
