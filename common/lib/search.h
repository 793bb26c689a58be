/* Binary search, for the host and the device. */
#pragma once

/* Narrows the variables `low` and `high` until both are the first `index` between them for which
 * `is_before` is false, or `high` if there is none. It must be false for every later index too. */
#define UPSW_BISECT(low, high, index, is_before)                                                   \
    while ((low) < (high)) {                                                                       \
        const __typeof__(low) index = (low) + ((high) - (low)) / 2;                                \
        if (is_before)                                                                             \
            (low) = index + 1;                                                                     \
        else                                                                                       \
            (high) = index;                                                                        \
    }
