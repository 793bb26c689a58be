/* An integral image in two scans. With it, the sum of any box of pixels is four look-ups. */
#include <stdio.h>
#include <upsweep.h>

enum { HEIGHT = 480, WIDTH = 640, PIXELS = HEIGHT * WIDTH, BOX = 31 };

static uint8_t image[HEIGHT][WIDTH];
static uint64_t integral[HEIGHT][WIDTH];

/* The first scan runs down the columns: all the rows are one segment, and a row is a record. */
static int integrate(void)
{
    upsw_array pixels = {0}, sums = {0};
    upsw_context *ctx = NULL;
    int failed = upsw_create(&ctx, UPSW_AUTO) || upsw_alloc(ctx, &pixels, PIXELS, UPSW_U8) ||
                 upsw_alloc(ctx, &sums, PIXELS, UPSW_U64) ||
                 upsw_copy(ctx, upsw_view(image, PIXELS, UPSW_U8), pixels) ||
                 upsw_scan_records(ctx, upsw_by_rows(HEIGHT), WIDTH, pixels, sums, UPSW_SUM, 0) ||
                 upsw_segmented_scan(ctx, upsw_by_rows(WIDTH), sums, sums, UPSW_SUM, 0) ||
                 upsw_copy(ctx, sums, upsw_view(integral, PIXELS, UPSW_U64));
    if (failed)
        fprintf(stderr, "%s\n", upsw_last_error(ctx));
    upsw_free(ctx, pixels);
    upsw_free(ctx, sums);
    upsw_destroy(ctx);
    return failed;
}

int main(void)
{
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            image[y][x] = (uint8_t)(x * x / 64 + x * y / 32);
    if (integrate())
        return 1;

    int boxes = 0, wrong = 0;
    for (int y = BOX; y < HEIGHT; y += 7)
        for (int x = BOX; x < WIDTH; x += 7, boxes++) {
            uint64_t plain = 0;
            for (int i = 0; i < BOX * BOX; i++)
                plain += image[y - i / BOX][x - i % BOX];
            wrong += plain != integral[y][x] - integral[y - BOX][x] - integral[y][x - BOX] +
                                  integral[y - BOX][x - BOX];
        }
    printf("%d boxes, of which %d differ from a plain loop\n", boxes, wrong);
    return wrong > 0;
}
