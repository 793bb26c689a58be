/* Runs and checks the steps of a ladder. */
#include "ladder.h"

#include <stdio.h>
#include <string.h>

int option_block_size(const arguments *args, int absent)
{
    int size = (int)option_number(args, "block-size", absent, 32, 1024);
    if (size & (size - 1))
        quit_with_usage("--block-size must be a power of two, not %d", size);
    return size;
}

void check_step_option(const arguments *args, const ladder *const *ladders)
{
    const char *wanted = option_text(args, "step");
    char names[1024] = "";
    for (; wanted && *ladders; ladders++) {
        for (const step *each = (*ladders)->steps; each->name; each++) {
            if (strcmp(each->name, wanted) == 0)
                return;
            short_text word = text_of(" %s,", each->name);
            if (!strstr(names, word.text))
                strncat(names, word.text, sizeof names - strlen(names) - 1);
        }
    }
    if (wanted)
        quit_with_usage("the steps are%s and not '%s'", names, wanted);
}

bool option_allows(const arguments *args, const step *which)
{
    const char *only = option_text(args, "step");
    upsw_backend needs = which->kind == ON_CPU ? UPSW_CPU : UPSW_CUDA;
    return (!only || strcmp(only, which->name) == 0) &&
           (args->backend == UPSW_AUTO || args->backend == needs) &&
           (!option_text(args, "once") || which->kind == ON_GPU || which->kind == IN_BLOCKS);
}

static void print_steps(const arguments *args, contest *c, const step *steps, test_tally *tally)
{
    int block_size = option_block_size(args, DEFAULT_BLOCK_SIZE);
    printf("\n%s, %zu items %s\n", c->work.name.text, c->work.in.count, ends_text(c->work.in).text);
    for (const step *each = steps; each->name; each++) {
        if (!option_allows(args, each))
            continue;
        if (!can_run(c, each)) {
            tally->skipped++;
            continue;
        }
        outcome result = run_step(c, each, block_size, false);
        bool right = !result.fault.text[0];
        printf("  %-24s %s  %s  %s%s\n", each->name,
               UPSW_EMULATED ? "(not timed)" : text_of("%9.1f us", result.microseconds).text,
               result.ends.text, right ? "passed" : "FAILED: ", result.fault.text);
        *(right ? &tally->passed : &tally->failed) += 1;
    }
}

void print_ladders(const arguments *args, const ladder *const *ladders, test_tally *tally)
{
    bool slow = UPSW_EMULATED || option_text(args, "quick"), once = option_text(args, "once");
    size_t size = option_number(args, "size", slow ? 1 << 12 : 1 << 20, 1, INT32_MAX);
    option_block_size(args, DEFAULT_BLOCK_SIZE);
    upsw_context *cpu, *card = open_gpu(args);
    must(NULL, upsw_create(&cpu, UPSW_CPU));
    printf("%s%s%s\n", card ? upsw_describe(card) : "", card ? "; " : "", upsw_describe(cpu));
    for (; *ladders; ladders++) {
        for (size_t fewer = 0; fewer <= (once ? 0 : 3) && fewer < size; fewer += 3) {
            contest c = {(*ladders)->make(size - fewer), cpu, card, .no_warm_up = once};
            print_steps(args, &c, (*ladders)->steps, tally);
            close_contest(&c);
        }
    }
    printf("\n");
    upsw_destroy(card);
    upsw_destroy(cpu);
}

static void check_at(test *t, const ladder *which, upsw_context *cpu, size_t count, int block_size)
{
    contest c = {which->make(count), cpu, t->backend == UPSW_CUDA ? t->ctx : NULL};
    for (const step *each = which->steps; each->name; each++) {
        if (!can_run(&c, each) || (each->kind == ON_CPU) != (t->backend == UPSW_CPU))
            continue;
        outcome result = run_step(&c, each, block_size, false);
        test_context(t, "%s, %zu items, blocks of %d", each->name, count, block_size);
        check_that(t, !result.fault.text[0], result.fault.text, __FILE__, __LINE__);
    }
    close_contest(&c);
}

void check_steps(test *t, const ladder *which)
{
    upsw_context *cpu;
    must(NULL, upsw_create(&cpu, UPSW_CPU));
    for (size_t count = 0; count <= 3; count++)
        check_at(t, which, cpu, count, DEFAULT_BLOCK_SIZE);
    for (int block_size = 32; block_size <= 1024; block_size *= 2) {
        check_at(t, which, cpu, 2 * (size_t)block_size - 1, block_size);
        check_at(t, which, cpu, 4 * (size_t)block_size + 1, block_size);
    }
    check_at(t, which, cpu, t->slow ? 20011 : 1000003, 32); /* several levels of block sums */
    upsw_destroy(cpu);
}
