/* The CPU's serial work on records: running down some columns of records that no head divides. */
#pragma once

#include "common/lib/cpu_wide.h"
#include "lib/segmented_job.h"

enum { STRIP_COLUMNS = 512 }; /* its buffers stay in L1, and fit a small stack */

/* The running values of a strip of columns. */
typedef struct {
    size_t first, count;
    upsw_wide_item values[STRIP_COLUMNS];
    int64_t exponents[STRIP_COLUMNS];
} column_strip;

typedef enum {
    RUN_SILENTLY,
    RUN_AND_WRITE,
    RUN_FACTORS /* multiplies a recurrence's factors, and writes nothing */
} column_task;

/* Takes the records from `first` up to `end` into the strip's values, in the job's direction. */
void upsw_run_columns(const segmented_job *job, wide_op op, column_task task, size_t first,
                      size_t end, column_strip *strip);

/* Writes the gradients of those records' factors, once their terms' are written. Records that
 * `are_first` in their recurrence have no result before them. */
void upsw_factor_gradients(const segmented_job *job, size_t first, size_t end, bool are_first,
                           const column_strip *strip);
