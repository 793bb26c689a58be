// Grades on the emulator. A fault ends its process, so each trial has one to itself. The trials run
// in silence until the smallest that fails is known, and that one then runs again aloud.
#include "grader.h"

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <emulator_checks.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

namespace
{
constexpr size_t counted_items = 4096;
constexpr int most_seconds = 3; // of the CPU's time, for a loop whose jumps are not counted

enum manner { silently, aloud, with_counts };

upsw_context *open_emulator()
{
    upsw_context *ctx;
    require(nullptr, upsw_create(&ctx, UPSW_CUDA));
    return ctx;
}

bool try_here(const check &which, trial_size size, manner how)
{
    if (how == silently &&
        !(freopen("/dev/null", "w", stdout) && freopen("/dev/null", "w", stderr)))
        return false;
    setvbuf(stdout, nullptr, _IOLBF, 0); // so that a kernel's printf comes before its fault
    const itimerval limit = {{}, {most_seconds, 0}};
    setitimer(ITIMER_PROF, &limit, nullptr);
    emulator::explain_crashes();
    // Enough for every thread to loop over the whole input several times.
    emulator::most_jumps = 32 * (size.count + 512) * size.block_size;
    if (how == with_counts)
        emulator::start_counting();

    trial own(open_emulator(), size.count, size.block_size);
    which.run(own);
    if (own.failed || how != with_counts)
        return !own.failed;
    printf("Counts for %s, on %zu items in blocks of %d threads:\n\n", which.what, size.count,
           size.block_size);
    emulator::print_counts();
    printf("\ndocs/exercises.md explains these counts, under \"Sectors and bank conflicts\".\n");
    fflush(stdout);
    if (!which.forbids_conflicts || emulator::bank_conflicts() == 0)
        return true;
    fprintf(stderr, "bank conflicts: the answers are right, but there are %llu conflicts, not 0\n",
            (unsigned long long)emulator::bank_conflicts());
    return false;
}

bool passes(const check &which, trial_size size, manner how)
{
    const pid_t child = fork();
    if (child == 0)
        exit(try_here(which, size, how) ? EXIT_SUCCESS : EXIT_FAILURE);
    int status;
    if (child < 0 || waitpid(child, &status, 0) < 0) {
        perror("cannot start a trial");
        exit(EXIT_FAILURE);
    }
    if (WIFSIGNALED(status) && how != silently)
        fprintf(stderr, "%s\n",
                WTERMSIG(status) == SIGPROF ? "endless: the host code ran for seconds"
                                            : "crash: the program crashed outside a kernel");
    return status == 0;
}

// `good` items pass, and `bad` fails.
trial_size smallest_failure(const check &which, size_t good, trial_size bad)
{
    while (bad.count - good > 1) {
        const trial_size middle = {(good + bad.count) / 2, bad.block_size};
        if (passes(which, middle, silently))
            good = middle.count;
        else
            bad = middle;
    }
    return bad;
}

bool passes_every_size(const check &which)
{
    trial_size good = {};
    for (const trial_size size : trial_sizes) {
        if (size.count > which.most_items)
            break;
        if (!passes(which, size, silently)) {
            const trial_size smallest =
                smallest_failure(which, good.block_size == size.block_size ? good.count : 0, size);
            passes(which, smallest, aloud);
            show_input(open_emulator(), which, smallest);
            return false;
        }
        good = size;
    }
    return true;
}
} // namespace

upsw_array make_room(upsw_context *ctx, trial::array &array, size_t word_count)
{
    const size_t margin = emulator::array_margin / sizeof(uint32_t);
    require(ctx, upsw_alloc(ctx, &array.memory, word_count + 2 * margin, UPSW_U32));
    const upsw_array items =
        upsw_view((uint32_t *)array.memory.data + margin, word_count, UPSW_U32);
    emulator::name_array(array.name, items.data, word_count / array.item_words,
                         array.item_words * sizeof(uint32_t));
    return items;
}

double time_of(upsw_context *, const std::function<upsw_status()> &)
{
    abort(); // the emulator's trials are never timed
}

// The one argument is the name of the learner's file.
int grade(char **argv, std::initializer_list<check> checks)
{
    if (argv[1])
        emulator::focus_on(argv[1]);
    for (const check &each : checks)
        if (!passes_every_size(each))
            return EXIT_FAILURE;
    const check &last = checks.end()[-1];
    return !passes(last, {std::min(counted_items, last.most_items), measured_block_size},
                   with_counts);
}
