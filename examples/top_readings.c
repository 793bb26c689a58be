/* Keeps the readings above zero, and prints the greatest three of those. */
#include <stdio.h>
#include <upsweep.h>

int main(void)
{
    float readings[] = {2.5f, -1, 8, 0, 4, -3, 6.5f, 1}, greatest[3];
    uint64_t count = 0;
    upsw_array items = {0}, kept = {0}, top = {0}, no_indices = {0};
    upsw_context *ctx = NULL;

    int failed = upsw_create(&ctx, UPSW_AUTO) || upsw_alloc(ctx, &items, 8, UPSW_F32) ||
                 upsw_alloc(ctx, &kept, 1, UPSW_U64) || upsw_alloc(ctx, &top, 3, UPSW_F32) ||
                 upsw_copy(ctx, UPSW_ARRAY(readings, 8), items);

    /* The count is written to backend memory, where the top reads it: nothing waits in between. */
    upsw_rule positive = upsw_keep_if(UPSW_GREATER, upsw_real(0));
    failed = failed || upsw_select(ctx, positive, items, items, kept.data) ||
             upsw_segmented_top(ctx, upsw_by_count(kept.data), 3, items, top, no_indices,
                                UPSW_DESCENDING) ||
             upsw_copy(ctx, kept, UPSW_ARRAY(&count, 1)) ||
             upsw_copy(ctx, top, UPSW_ARRAY(greatest, 3));

    if (failed)
        fprintf(stderr, "%s\n", upsw_last_error(ctx));
    else /* 8 6.5 4 of 5 */
        printf("%g %g %g of %d\n", greatest[0], greatest[1], greatest[2], (int)count);

    upsw_free(ctx, items);
    upsw_free(ctx, kept);
    upsw_free(ctx, top);
    upsw_destroy(ctx);
    return failed;
}
