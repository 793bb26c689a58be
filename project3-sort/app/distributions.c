/* Each distribution is a formula for key i, so that any thread can make any key. */
#include "distributions.h"
#include "common/cli/program.h"

#include <math.h>
#include <string.h>

enum { WORTH_THREADS = 1 << 16, SEED = 3 };

/* What a formula may depend on, besides i. */
typedef struct {
    upsw_array keys;
    uint64_t seed;
    int bits;
    uint64_t sign;   /* the top bit of a word, for signed integers */
    uint64_t stride; /* spreads the indices over all 64-bit words */
    uint64_t root;   /* of the count */
} drawing;

static drawing start_drawing(upsw_array keys, uint64_t seed)
{
    size_t count = keys.count ? keys.count : 1;
    return (drawing){.keys = keys,
                     .seed = seed,
                     .bits = 8 * (int)upsw_type_size(keys.type),
                     .sign = (uint64_t)upsw_is_signed_integer(keys.type) << 63,
                     .stride = UINT64_MAX / count,
                     .root = (uint64_t)sqrt((double)count)};
}

/* A formula gives a word, a whole number or a real. Words map in order onto an integer type's
 * whole range, or onto the floats from 0 to 1. */
static inline void put_word(drawing d, size_t i, uint64_t word)
{
    if (d.keys.type >= UPSW_F32)
        upsw_store(d.keys, i, (upsw_scalar){.f64 = (double)(word >> 11) * 0x1p-53});
    else
        upsw_store(d.keys, i, (upsw_scalar){.u64 = (word ^ d.sign) >> (64 - d.bits)});
}

static inline void put_whole(drawing d, size_t i, uint64_t whole)
{
    store_whole(d.keys, i, (int64_t)whole);
}

/* An integer type takes it in fixed point. */
static inline void put_real(drawing d, size_t i, double real)
{
    if (d.keys.type >= UPSW_F32)
        upsw_store(d.keys, i, (upsw_scalar){.f64 = real});
    else
        store_whole(d.keys, i, (int64_t)(real * (double)(INT64_C(1) << d.bits / 2)));
}

static inline uint64_t anded(drawing d, size_t i, int words)
{
    uint64_t word = UINT64_MAX;
    for (int k = 0; k < words; k++)
        word &= random_word(d.seed + k, i);
    return word;
}

static inline uint64_t one_of(drawing d, size_t i, uint64_t choices)
{
    return random_word(d.seed + 1, random_word(d.seed, i) % choices);
}

/* Inverts the integral of x^-0.75, from a half to a million and a half. */
static inline uint64_t zipf_rank(drawing d, size_t i)
{
    const double low = sqrt(sqrt(0.5)), high = sqrt(sqrt(1e6 + 0.5));
    double root = low + random_real(d.seed, i) * (high - low);
    return (uint64_t)(root * root * root * root + 0.5);
}

/* The keys of a cluster differ only in their last three eighths. */
static inline uint64_t clustered(drawing d, size_t i)
{
    const int clusters = 64;
    return one_of(d, i, clusters) ^ random_word(d.seed + 2, i) >> (d.bits * 5 / 8);
}

/* Box and Muller's method. */
static inline double gaussian(drawing d, size_t i)
{
    return sqrt(-2 * log(1 - random_real(d.seed, i))) * cos(M_PI * random_real(d.seed + 1, i));
}

/* Puts two zeros between neighbours among 21 bits. */
static inline uint64_t spread_bits(uint64_t bits)
{
    bits = (bits | bits << 32) & 0x001f00000000ffff;
    bits = (bits | bits << 16) & 0x001f0000ff0000ff;
    bits = (bits | bits << 8) & 0x100f00f00f00f00f;
    bits = (bits | bits << 4) & 0x10c30c30c30c30c3;
    return (bits | bits << 2) & 0x1249249249249249;
}

/* Of a point on a sphere, as in a mesh: points that filled the cube would give uniform codes. */
static inline uint64_t morton_code(drawing d, size_t i)
{
    const double centre = 1 << 20, radius = centre - 1;
    double point[3], squares = 0;
    for (int axis = 0; axis < 3; axis++) {
        point[axis] = random_real(d.seed + axis, i) - 0.5;
        squares += point[axis] * point[axis];
    }
    double scale = radius / sqrt(squares);
    uint64_t code = 0;
    for (int axis = 0; axis < 3; axis++)
        code |= spread_bits((uint32_t)(centre + point[axis] * scale)) << (axis + 1);
    return code;
}

// clang-format off
#define FORMULA(name, put, key)                                                                    \
    static void name(upsw_array keys, uint64_t seed)                                               \
    {                                                                                              \
        const drawing d = start_drawing(keys, seed);                                               \
        _Pragma("omp parallel for firstprivate(d) if (keys.count >= WORTH_THREADS)")               \
        for (size_t i = 0; i < keys.count; i++)                                                    \
            put(d, i, key);                                                                        \
    }

FORMULA(uniform,       put_word,  random_word(seed, i))
FORMULA(and_2,         put_word,  anded(d, i, 2))
FORMULA(and_3,         put_word,  anded(d, i, 3))
FORMULA(and_4,         put_word,  anded(d, i, 4))
FORMULA(and_5,         put_word,  anded(d, i, 5))
FORMULA(all_equal,     put_word,  one_of(d, i, 1))
FORMULA(distinct_2,    put_word,  one_of(d, i, 2))
FORMULA(distinct_16,   put_word,  one_of(d, i, 16))
FORMULA(distinct_1000, put_word,  one_of(d, i, 1000))
FORMULA(mask,          put_whole, random_word(seed, i) % 2)
FORMULA(sorted,        put_word,  i * d.stride)
FORMULA(reversed,      put_word,  ~(i * d.stride))
FORMULA(organ_pipe,    put_word,  2 * d.stride * (i < keys.count / 2 ? i : keys.count - 1 - i))
FORMULA(sawtooth,      put_whole, i % d.root)
FORMULA(zipf,          put_whole, zipf_rank(d, i))
FORMULA(narrow,        put_whole, random_word(seed, i) >> (64 - d.bits / 2))
FORMULA(clusters,      put_word,  clustered(d, i))
FORMULA(morton,        put_word,  morton_code(d, i))
FORMULA(uniform_real,  put_real,  random_real(seed, i))
FORMULA(normal,        put_real,  gaussian(d, i))
FORMULA(log_normal,    put_real,  exp(gaussian(d, i)))
// clang-format on

static void nearly_sorted(upsw_array keys, uint64_t seed)
{
    sorted(keys, seed);
    for (size_t swap = 0; swap * swap < keys.count; swap++) {
        size_t a = random_word(seed, swap) % keys.count;
        size_t b = random_word(seed + 1, swap) % keys.count;
        upsw_scalar held = upsw_load(keys, a);
        upsw_store(keys, a, upsw_load(keys, b));
        upsw_store(keys, b, held);
    }
}

static void one_outlier(upsw_array keys, uint64_t seed)
{
    narrow(keys, seed);
    if (keys.count > 0)
        upsw_store(keys, random_word(seed + 1, 0) % keys.count, upsw_highest(keys.type));
}

const distribution distributions[] = {
    {"uniform", uniform},
    {"2 words ANDed", and_2},
    {"3 words ANDed", and_3},
    {"4 words ANDed", and_4},
    {"5 words ANDed", and_5},
    {"all equal", all_equal},
    {"0 or 1", mask},
    {"2 distinct", distinct_2},
    {"16 distinct", distinct_16},
    {"1000 distinct", distinct_1000},
    {"sorted", sorted},
    {"reversed", reversed},
    {"nearly sorted", nearly_sorted},
    {"organ pipe", organ_pipe},
    {"i mod sqrt(n)", sawtooth},
    {"Zipf", zipf},
    {"one outlier", one_outlier},
    {"clusters", clusters},
    {"Morton codes", morton},
    {"uniform floats", uniform_real, true},
    {"normal", normal, true},
    {"log-normal", log_normal, true},
    {NULL},
};

const distribution *find_distribution(const char *name)
{
    for (const distribution *each = distributions; each->name; each++)
        if (strcmp(each->name, name) == 0)
            return each;
    quit(EXIT_FAILED, "there is no distribution '%s'", name);
}

upsw_array draw_keys(const char *name, size_t count, upsw_type type)
{
    upsw_array keys = host_array(count, type);
    find_distribution(name)->fill(keys, SEED);
    return keys;
}
