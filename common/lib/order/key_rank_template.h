/* Ranks of keys that are WIDTH bits wide. Included once for each width, by key_order.h.
 *
 * Floats rank -infinity as 0, and count up through -0.0 and 0.0 to infinity and the positive NaNs.
 * The ranks that are then left are just the negative NaNs' own bits. */
#define JOIN_NOW(a, b, c) a##b##c
#define JOIN(a, b, c) JOIN_NOW(a, b, c)
#define BITS JOIN(uint, WIDTH, _t)

UPSW_HOST_DEVICE static inline BITS JOIN(key_rank_, WIDTH, )(key_order order, BITS bits)
{
    const BITS sign = (BITS)1 << (WIDTH - 1), infinity = (BITS)order.infinity;
    const BITS size = bits & (sign - 1);
    if (infinity && order.ties) {
        BITS finite = bits & sign ? infinity - size : infinity + size;
        bits = size > infinity ? 2 * infinity + 1 : finite;
    } else if (infinity) {
        BITS negative = size > infinity ? bits : infinity - size;
        bits = bits & sign ? negative : infinity + 1 + size;
    }
    return bits ^ (BITS)order.flip;
}

/* Only for an order without ties. */
UPSW_HOST_DEVICE static inline BITS JOIN(key_bits_, WIDTH, )(key_order order, BITS rank)
{
    const BITS infinity = (BITS)order.infinity, minus_infinity = infinity | (BITS)1 << (WIDTH - 1);
    rank ^= (BITS)order.flip;
    if (!infinity || rank > minus_infinity)
        return rank;
    return rank > infinity ? rank - infinity - 1 : minus_infinity - rank;
}

#undef BITS
#undef JOIN
#undef JOIN_NOW
#undef WIDTH
