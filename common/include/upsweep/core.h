/* Contexts, arrays and errors: what every Upsweep call shares.
 *
 * No call prints or exits. One that fails returns a status and leaves a sentence for
 * upsw_last_error. It has then changed no data, and the context is still usable, unless the status
 * is UPSW_DEVICE_ERROR: after that the context may only be destroyed. */
#ifndef UPSWEEP_CORE_H
#define UPSWEEP_CORE_H

#include <stddef.h>
#include <stdint.h>

#define UPSW_VERSION "0.2.0"
#define UPSW_API __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    UPSW_OK,
    UPSW_INVALID_ARGUMENT,
    UPSW_UNSUPPORTED,
    UPSW_OUT_OF_MEMORY,
    UPSW_NO_DEVICE,
    UPSW_DEVICE_ERROR
} upsw_status;

/* UPSW_AUTO takes the GPU if one can run the library, and otherwise the CPU. */
typedef enum { UPSW_AUTO, UPSW_CPU, UPSW_CUDA } upsw_backend;

typedef enum {
    UPSW_I8,
    UPSW_U8,
    UPSW_I16,
    UPSW_U16,
    UPSW_I32,
    UPSW_U32,
    UPSW_I64,
    UPSW_U64,
    UPSW_F32,
    UPSW_F64,
    UPSW_F16, /* IEEE half precision; C has no type for it, so make its views with upsw_view */
    UPSW_BF16 /* bfloat16, likewise */
} upsw_type;

/* Integers wrap. Min and max propagate NaN, and keep the earlier of two equal items. */
typedef enum { UPSW_SUM, UPSW_PRODUCT, UPSW_MIN, UPSW_MAX } upsw_op;

/* Flags. Each call says which it takes. */
enum {
    UPSW_EXCLUSIVE = 1,
    UPSW_DESCENDING = 2,
    UPSW_REVERSE = 4,
    UPSW_AFTER_EQUAL = 8,
    UPSW_FACTOR_PER_RECORD = 16,
    UPSW_FACTOR_PER_COLUMN = 32
};

/* A view of memory that the context's backend can reach: for UPSW_CUDA, device, managed or pinned
 * memory. The element's own alignment is enough. An empty view's data may be NULL. */
typedef struct {
    void *data;
    size_t count;
    upsw_type type;
} upsw_array;

typedef enum {
    UPSW_BY_KEYS,
    UPSW_BY_HEADS,
    UPSW_BY_OFFSETS,
    UPSW_BY_ROWS,
    UPSW_BY_COUNT
} upsw_segment_kind;

/* How an array is cut into segments. The upsw_by_ functions make one. */
typedef struct {
    upsw_segment_kind kind;
    upsw_array array;
    size_t row_length;
} upsw_segments;

/* One number, made by upsw_int, upsw_uint or upsw_real. A call converts it to its array's type:
 * it is rounded for a float array, and refused by an integer array that cannot hold it exactly. */
typedef struct {
    upsw_type type; /* UPSW_I64, UPSW_U64 or UPSW_F64 */
    union {
        int64_t i64;
        uint64_t u64;
        double f64;
    };
} upsw_scalar;

/* Where a context gets its scratch and the arrays of upsw_alloc. `allocate` returns backend memory
 * that is aligned to 16 bytes and ready for use on `stream`, or NULL. `release` is called once the
 * context's work on that memory has finished. */
typedef struct {
    void *(*allocate)(void *user, size_t bytes, void *stream);
    void (*release)(void *user, void *memory);
    void *user;
} upsw_allocator;

/* A stream-ordered allocator, for a context that keeps no scratch. Each call that needs some
 * borrows it, during a capture too, and gives it back before it returns. `borrow` returns backend
 * memory that is aligned to 16 bytes and ready for use on `stream`, or NULL. The memory that
 * `give_back` gets is in use until the work now queued on `stream` has finished. */
typedef struct {
    void *(*borrow)(void *user, size_t bytes, void *stream);
    void (*give_back)(void *user, void *memory, void *stream);
    void *user;
} upsw_lender;

/* Start from upsw_default_options(). Fields beyond `size` take their defaults. */
typedef struct {
    size_t size; /* sizeof(upsw_options), so that later versions can add fields */
    upsw_backend backend;
    int device;               /* a CUDA device number, or -1 for the current one */
    int threads;              /* the most CPU threads, or 0 for OpenMP's default */
    upsw_allocator allocator; /* all NULL for cudaMalloc or malloc */
    upsw_lender lender;       /* all NULL for a context that keeps its scratch */
} upsw_options;

/* A backend, a stream and scratch memory. One thread uses it at a time; contexts share nothing. */
typedef struct upsw_context upsw_context;

UPSW_API upsw_status upsw_create(upsw_context **ctx, upsw_backend backend);
UPSW_API upsw_status upsw_create_with(upsw_context **ctx, const upsw_options *options);

/* Waits for the context's work and frees its scratch, which graphs captured from it use. On the GPU
 * it waits for the whole device. */
UPSW_API void upsw_destroy(upsw_context *ctx);

/* UPSW_CPU or UPSW_CUDA: the one that the context took. */
UPSW_API upsw_backend upsw_backend_of(const upsw_context *ctx);

/* The card's name, or the CPU's thread count and, after UPSW_AUTO, why no GPU was taken. */
UPSW_API const char *upsw_describe(const upsw_context *ctx);

/* Queues later calls on a cudaStream_t, behind those already queued; the first stream is NULL.
 * Replace a stream here before you destroy it. A change into or out of a capture waits on the host.
 * A lender's calls share nothing, and so are not ordered. The CPU backend accepts only NULL. */
UPSW_API upsw_status upsw_set_stream(upsw_context *ctx, void *cuda_stream);

/* Waits for the queued calls. Returns UPSW_INVALID_ARGUMENT, once, if one of them met bad data,
 * such as an index out of range. */
UPSW_API upsw_status upsw_wait(upsw_context *ctx);

/* Why the context's last failed call failed. For NULL: this thread's last failed create. */
UPSW_API const char *upsw_last_error(const upsw_context *ctx);

/* Allocates uninitialised backend memory. Free each array before you destroy its context. */
UPSW_API upsw_status upsw_alloc(upsw_context *ctx, upsw_array *array, size_t count, upsw_type type);
UPSW_API void upsw_free(upsw_context *ctx, upsw_array array);

/* Copies between views of one type and count. Either may be host memory: the call then waits.
 * The first copy of 16 MiB or more between the GPU and pageable memory pins 48 MiB of buffers,
 * which the context keeps and its threads fill. */
UPSW_API upsw_status upsw_copy(upsw_context *ctx, upsw_array from, upsw_array to);

/* Bytes an item, and a name such as "i32"; 0 and NULL for a value that is no type. */
UPSW_API size_t upsw_type_size(upsw_type type);
UPSW_API const char *upsw_type_name(upsw_type type);

/* A segment for each run of equal neighbours in `keys`: integers, one for each item. */
UPSW_API upsw_segments upsw_by_keys(upsw_array keys);

/* A segment begins at item 0, and wherever `heads` (u8 or i8, one for each item) is not zero. */
UPSW_API upsw_segments upsw_by_heads(upsw_array heads);

/* Segment i runs from offsets[i] up to offsets[i + 1], and may be empty. Offsets are 32- or 64-bit
 * integers that start at 0, never fall, and end at the count of items. If they do not, the call's
 * output is unspecified, nothing outside it is touched, and the next upsw_wait reports it. */
UPSW_API upsw_segments upsw_by_offsets(upsw_array offsets);

/* Segments of `length` items each, which must divide the count. */
UPSW_API upsw_segments upsw_by_rows(size_t length);

/* One segment, of the first *count items. `count` is in backend memory, and is read when the call
 * runs, so a selection can feed the call with no wait. Later items are left alone. A count that is
 * more than there are items is taken as 0, and the next upsw_wait reports it. Every call that takes
 * offsets takes this too. */
UPSW_API upsw_segments upsw_by_count(const uint64_t *count);

UPSW_API upsw_scalar upsw_int(int64_t value);
UPSW_API upsw_scalar upsw_uint(uint64_t value);
UPSW_API upsw_scalar upsw_real(double value);

static inline upsw_options upsw_default_options(void)
{
    upsw_options options = {sizeof(upsw_options), UPSW_AUTO,         -1, 0,
                            {NULL, NULL, NULL},   {NULL, NULL, NULL}};
    return options;
}

static inline upsw_array upsw_view(const void *data, size_t count, upsw_type type)
{
    upsw_array array = {(void *)data, count, type};
    return array;
}

/* `count` items of `array`, from item `first` on. */
static inline upsw_array upsw_slice(upsw_array array, size_t first, size_t count)
{
    size_t offset = first * upsw_type_size(array.type);
    return upsw_view(offset ? (char *)array.data + offset : array.data, count, array.type);
}

#ifdef __cplusplus
}
#endif

/* A view of `count` items at `pointer`, whose C type gives the view's type. */
#define UPSW_ARRAY(pointer, count) upsw_view(pointer, count, UPSW_TYPE_OF(*(pointer)))

// clang-format off
#ifdef __cplusplus
#include <limits>
#include <type_traits>
template <class T>
constexpr upsw_type upsw_type_of()
{
    static_assert(std::is_arithmetic<T>::value && sizeof(T) <= 8, "Upsweep has no such type");
    return !std::is_floating_point<T>::value
        ? upsw_type((sizeof(T) == 8 ? 6 : sizeof(T) & 6) + std::is_unsigned<T>::value)
        : sizeof(T) > 2 ? (sizeof(T) == 4 ? UPSW_F32 : UPSW_F64)
        : std::numeric_limits<T>::digits == 11 ? UPSW_F16 : UPSW_BF16;
}
#define UPSW_TYPE_OF(item) upsw_type_of<typename std::decay<decltype(item)>::type>()
#else
#define UPSW_TYPE_OF(item) _Generic((item),                                                        \
    int8_t: UPSW_I8, int16_t: UPSW_I16, int32_t: UPSW_I32, long: UPSW_I64, long long: UPSW_I64,    \
    uint8_t: UPSW_U8, uint16_t: UPSW_U16, uint32_t: UPSW_U32, unsigned long: UPSW_U64,             \
    unsigned long long: UPSW_U64, _Bool: UPSW_U8, float: UPSW_F32, double: UPSW_F64)
#endif
// clang-format on

#endif
