/* Inputs that are hard for one kind of sort or another. Tests and studies share them. */
#pragma once

#include "common/test/arrays.h"

typedef struct {
    const char *name;
    void (*fill)(upsw_array keys, uint64_t seed); /* a host array of any type and count */
    bool of_floats;                               /* the studies give it a float type */
} distribution;

/* Ends with one without a name. */
extern const distribution distributions[];

const distribution *find_distribution(const char *name);

/* A host array, for free(), of the named distribution. */
upsw_array draw_keys(const char *name, size_t count, upsw_type type);
