/* Vectors of three floats, in C that both backends and the ladder compile. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef __CUDACC__
#define FLOCK_INLINE static __host__ __device__ __forceinline__
#else
#define FLOCK_INLINE static inline __attribute__((always_inline))
#endif

typedef struct {
    float x, y, z;
} vector3;

/* A float4 whose spare lane is a number. */
typedef struct __attribute__((aligned(16))) {
    vector3 vector;
    uint32_t tag;
} tagged_vector;

FLOCK_INLINE vector3 scaled(vector3 a, float factor)
{
    vector3 result = {a.x * factor, a.y * factor, a.z * factor};
    return result;
}

FLOCK_INLINE vector3 plus(vector3 a, vector3 b)
{
    vector3 result = {a.x + b.x, a.y + b.y, a.z + b.z};
    return result;
}

FLOCK_INLINE vector3 minus(vector3 a, vector3 b)
{
    vector3 result = {a.x - b.x, a.y - b.y, a.z - b.z};
    return result;
}

FLOCK_INLINE float dot(vector3 a, vector3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

/* False for NaN. */
FLOCK_INLINE bool within(vector3 a, float limit)
{
    return fabsf(a.x) <= limit && fabsf(a.y) <= limit && fabsf(a.z) <= limit;
}

FLOCK_INLINE vector3 cross(vector3 a, vector3 b)
{
    vector3 result = {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
    return result;
}

/* Of length 1; or zero, for a vector too short to have a direction. */
FLOCK_INLINE vector3 direction_of(vector3 a)
{
    const float length = sqrtf(dot(a, a));
    return scaled(a, length > 1e-18f ? 1 / length : 0);
}

FLOCK_INLINE int clamped(int value, int least, int most)
{
    value = value < least ? least : value;
    return value > most ? most : value;
}
