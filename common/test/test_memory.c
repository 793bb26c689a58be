/* A test's arrays, which are poisoned and guarded, and its allocator, which can be made to fail. */
#include "arrays.h"
#include "common/lib/context/context.h"
#include "off_limits.h"
#include "test.h"

#include <stdlib.h>

enum { GUARD_BYTES = 256 };

struct test_buffer {
    upsw_array whole; /* bytes: a guard, the array, a guard */
    size_t start, end;
    bool on_host;
    struct test_buffer *next;
};

static upsw_array make_buffer(test *t, size_t count, upsw_type type, size_t skew, bool on_host)
{
    struct test_buffer *buffer = host_array(sizeof *buffer, UPSW_U8).data;
    size_t start = GUARD_BYTES + skew * upsw_type_size(type);
    size_t end = start + count * upsw_type_size(type);
    *buffer = (struct test_buffer){{NULL}, start, end, on_host, t->buffers};
    if (on_host)
        buffer->whole = host_array(end + GUARD_BYTES, UPSW_U8);
    else
        must(t->ctx, upsw_alloc(t->ctx, &buffer->whole, end + GUARD_BYTES, UPSW_U8));
    poison(on_host ? NULL : t->ctx, buffer->whole);
    if (!on_host) /* not upsw_wait, which would take a report of bad data from the case */
        must(t->ctx, t->ctx->table->wait(t->ctx));
    forbid_bytes(buffer->whole.data, start);
    forbid_bytes((char *)buffer->whole.data + end, GUARD_BYTES);
    t->buffers = buffer;
    return upsw_view((char *)buffer->whole.data + start, count, type);
}

upsw_array test_host(test *t, size_t count, upsw_type type)
{
    return make_buffer(t, count, type, 0, true);
}

upsw_array test_output(test *t, size_t count, upsw_type type, size_t skew)
{
    return make_buffer(t, count, type, skew, false);
}

upsw_array test_input(test *t, upsw_array host_items, size_t skew)
{
    upsw_array input = test_output(t, host_items.count, host_items.type, skew);
    must(t->ctx, upsw_copy(t->ctx, host_items, input));
    return input;
}

upsw_array test_download(test *t, upsw_array array)
{
    upsw_array copy = test_host(t, array.count, array.type);
    must(t->ctx, upsw_copy(t->ctx, array, copy));
    return copy;
}

bool test_untouched(test *t, upsw_array array)
{
    upsw_array bytes = download(t->ctx, upsw_view(array.data, upsw_bytes(array), UPSW_U8));
    size_t intact = 0;
    while (intact < bytes.count && ((uint8_t *)bytes.data)[intact] == POISON)
        intact++;
    free(bytes.data);
    return intact == bytes.count;
}

void test_release(test *t)
{
    while (t->buffers) {
        struct test_buffer *buffer = t->buffers;
        upsw_array guard_before = upsw_slice(buffer->whole, 0, buffer->start);
        upsw_array guard_after = upsw_slice(buffer->whole, buffer->end, GUARD_BYTES);
        allow_bytes(buffer->whole.data, buffer->whole.count);
        CHECK(t, test_untouched(t, guard_before) && test_untouched(t, guard_after));
        if (buffer->on_host)
            free(buffer->whole.data);
        else
            upsw_free(t->ctx, buffer->whole);
        t->buffers = buffer->next;
        free(buffer);
    }
}

/* Memory comes from a second context, which keeps the default allocator. */
static void *allocate_within(void *user, size_t bytes, void *stream)
{
    test_budget *budget = user;
    size_t slot = 0;
    while (slot < MOST_LOANS && budget->loans[slot].data)
        slot++;
    if (slot == MOST_LOANS || budget->bytes + bytes > budget->limit)
        return NULL;
    if (!budget->lender)
        must(NULL, upsw_create(&budget->lender, budget->backend));
    must(budget->lender, upsw_alloc(budget->lender, &budget->loans[slot], bytes, UPSW_U8));
    budget->bytes += bytes;
    budget->allocations++;
    return budget->loans[slot].data;
}

static void release_within(void *user, void *memory)
{
    test_budget *budget = user;
    upsw_array *loan = budget->loans;
    while (loan->data != memory)
        loan++;
    upsw_free(budget->lender, *loan);
    budget->bytes -= loan->count;
    loan->data = NULL;
    if (budget->bytes == 0) {
        upsw_destroy(budget->lender);
        budget->lender = NULL;
    }
}

void test_use_budget(test *t)
{
    upsw_options options = upsw_default_options();
    options.allocator = (upsw_allocator){allocate_within, release_within, &t->budget};
    test_reopen(t, options);
    t->budget = (test_budget){.limit = SIZE_MAX, .backend = t->backend};
}
