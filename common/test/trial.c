/* Places a library call's workload on a test's backend, and checks what the call leaves. */
#include "trial.h"

static upsw_array room_for(test *t, upsw_array like, size_t count, size_t skew)
{
    return like.data ? test_output(t, count, like.type, skew) : like;
}

void trial_load(const trial *each)
{
    const problem *p = &each->given;
    poison(p->ctx, p->out);
    poison(p->ctx, p->second_out);
    poison(p->ctx, UPSW_ARRAY(p->kept, 1));
    must(p->ctx, upsw_copy(p->ctx, each->work.in, p->in));
    must(p->ctx, upsw_copy(p->ctx, each->work.second_in, p->second_in));
}

void trial_place(test *t, trial *each)
{
    const workload *work = &each->work;
    problem *p = &each->given;
    size_t count = work->in.count;
    *p = (problem){.ctx = t->ctx, .details = work->details};
    p->in = room_for(t, work->in, count, work->skew);
    p->second_in = room_for(t, work->second_in, work->second_in.count, work->skew);
    p->out = each->call->in_place
                 ? p->in
                 : room_for(t, work->wanted, work->counts_output ? count : work->wanted.count,
                            work->skew);
    p->second_out = room_for(t, work->second_wanted,
                             work->counts_output ? count : work->second_wanted.count, work->skew);
    p->kept = test_output(t, 1, UPSW_U64, 0).data;
    trial_load(each);
}

trial trial_start(test *t, const promised_call *call, size_t count)
{
    trial each = {call, count, call->make(count, 0)};
    test_context(t, "%s%s", each.work.name.text, call->in_place ? " in place" : "");
    trial_place(t, &each);
    return each;
}

void trial_end(trial *each)
{
    close_contest(&(contest){.work = each->work});
}

void trial_change_data(trial *each, uint64_t seed)
{
    trial_end(each);
    each->work = each->call->make(each->count, seed);
    trial_load(each);
}

void trial_check(test *t, const trial *each)
{
    const workload *work = &each->work;
    const problem *p = &each->given;
    if (work->counts_output)
        CHECK_SAME(t, UPSW_ARRAY(p->kept, 1), ITEMS(uint64_t, work->wanted.count));
    CHECK_CLOSE(t, upsw_slice(p->out, 0, work->wanted.count), work->wanted, work->tolerance);
    CHECK_CLOSE(t, upsw_slice(p->second_out, 0, work->second_wanted.count), work->second_wanted,
                work->tolerance);
}

void trial_run(test *t, const trial *each)
{
    if (CHECK_OK(t, each->call->run(&each->given)))
        trial_check(t, each);
}

void trial_check_untouched(test *t, const trial *each)
{
    const problem *p = &each->given;
    CHECK_SAME(t, p->in, each->work.in);
    CHECK_SAME(t, p->second_in, each->work.second_in);
    CHECK(t, each->call->in_place || test_untouched(t, p->out));
    CHECK(t, test_untouched(t, p->second_out) && test_untouched(t, UPSW_ARRAY(p->kept, 1)));
}
