/* What every step of a ladder is given, and how a subproject lists its steps. */
#pragma once

#include "common/lib/context/context.h"

typedef struct {
    upsw_context *ctx;
    upsw_array in, out;
    upsw_array second_in, second_out; /* keys, values or a mask, where the problem has them */
    uint64_t *kept;                   /* for the output's count, where that is not known before */
    int block_size;                   /* a power of two from 32 to 1,024 */
    const void *details;              /* anything else; the subproject says what */
} problem;

typedef enum {
    ON_CPU,       /* host memory and a CPU context */
    ON_GPU,       /* device memory; it picks its own block size */
    IN_BLOCKS,    /* device memory, and the problem's block size */
    HOST_TO_HOST, /* host memory and a GPU context: its time includes the transfers */
} step_kind;

typedef struct {
    const char *name;
    step_kind kind;
    upsw_status (*run)(const problem *p); /* NULL if this build lacks it */
} step;

/* For a step's `run`: which builds have it. */
#define ALWAYS(function) function
#if UPSW_WITH_CUDA
#define IF_CUDA(function) function
#else
#define IF_CUDA(function) NULL
#endif
#if UPSW_WITH_CUDA && !UPSW_EMULATED
#define IF_TOOLKIT(function) function
#else
#define IF_TOOLKIT(function) NULL
#endif
#if UPSW_WITH_CXX
#define IF_CXX(function) function
#else
#define IF_CXX(function) NULL
#endif
