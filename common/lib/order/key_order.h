/* The order of keys, as a map from a key's bits to an unsigned rank of the same width. Kernels are
 * compiled for a width; type, direction and the treatment of ties are these run-time numbers. */
#pragma once

#include "common/lib/types.h"

typedef struct {
    uint64_t flip;     /* applied last: the sign bit for signed integers, all bits to descend */
    uint64_t infinity; /* a float's bits for it, or 0 for integers */
    bool ties;         /* -0.0 ranks with 0.0, and all NaNs together; otherwise no two bits tie */
} key_order;

static inline key_order key_order_of(upsw_type type, unsigned flags, bool ties)
{
    uint64_t sign = UINT64_C(1) << (8 * upsw_type_size(type) - 1), all = sign | (sign - 1);
    key_order order = {(upsw_is_signed_integer(type) ? sign : 0) ^
                           (flags & UPSW_DESCENDING ? all : 0),
                       upsw_is_float(type) ? upsw_bits_of(upsw_highest(type), type) : 0, ties};
    return order;
}

/* key_rank_8 to key_rank_64, and their inverses key_bits_8 to key_bits_64. */
#define WIDTH 8
#include "key_rank_template.h"
#define WIDTH 16
#include "key_rank_template.h"
#define WIDTH 32
#include "key_rank_template.h"
#define WIDTH 64
#include "key_rank_template.h"
