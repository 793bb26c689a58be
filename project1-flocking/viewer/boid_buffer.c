/* A state's layout is the vertices' layout, so with interop CUDA reads the flock straight into the
 * buffer. That needs OpenGL on the same card, which laptops, WSL and remote displays often lack. */
#include "boid_buffer.h"

#include "common/cli/program.h"

#include <GL/glew.h>
#include <stdio.h>
#include <stdlib.h>

#if UPSW_WITH_CUDA && !UPSW_EMULATED
#include <cuda_gl_interop.h>

/* Gives NULL, or why it cannot be done. */
static const char *share_with_cuda(boid_buffer *buffer, const upsw_context *ctx)
{
    int device = -1;
    unsigned devices = 0;
    cudaError_t error = cudaGLGetDevices(&devices, &device, 1, cudaGLDeviceListAll);
    if (error == cudaSuccess && devices > 0 && device == ctx->device)
        error = cudaGraphicsGLRegisterBuffer(&buffer->shared, buffer->name,
                                             cudaGraphicsRegisterFlagsWriteDiscard);
    else if (error == cudaSuccess)
        return "OpenGL is on another device";
    if (error == cudaSuccess)
        return NULL;
    buffer->shared = NULL;
    cudaGetLastError(); /* clears it */
    return cudaGetErrorString(error);
}

static void require(cudaError_t error)
{
    if (error != cudaSuccess)
        quit(EXIT_FAILED, "CUDA-GL interop failed: %s", cudaGetErrorString(error));
}

/* Mapping orders the write after OpenGL's last draw, and unmapping before its next. */
static void fill_shared(boid_buffer *buffer, simulation *sim)
{
    cudaStream_t stream = upsw_stream_of(sim->ctx);
    void *vertices;
    size_t bytes;
    require(cudaGraphicsMapResources(1, &buffer->shared, stream));
    require(cudaGraphicsResourceGetMappedPointer(&vertices, &bytes, buffer->shared));
    read_state(sim, upsw_view(vertices, buffer->count * UPSW_BOID_FLOATS, UPSW_F32));
    require(cudaGraphicsUnmapResources(1, &buffer->shared, stream));
}

static void stop_sharing(boid_buffer *buffer)
{
    require(cudaGraphicsUnregisterResource(buffer->shared));
}
#else
static const char *share_with_cuda(boid_buffer *buffer, const upsw_context *ctx)
{
    return "this build has no CUDA runtime";
}

/* Nothing is ever shared. */
#define fill_shared(buffer, sim) abort()
#define stop_sharing(buffer) abort()
#endif

boid_buffer open_boid_buffer(const simulation *sim)
{
    boid_buffer buffer = {.count = sim->work.count};
    glGenBuffers(1, &buffer.name);
    glBindBuffer(GL_ARRAY_BUFFER, buffer.name);
    glBufferData(GL_ARRAY_BUFFER, buffer.count * sizeof(boid), NULL, GL_DYNAMIC_DRAW);
    if (glGetError() != GL_NO_ERROR || buffer.count > INT32_MAX)
        quit(EXIT_FAILED, "OpenGL has no room for %zu boids", buffer.count);

    const char *obstacle =
        upsw_backend_of(sim->ctx) == UPSW_CUDA ? share_with_cuda(&buffer, sim->ctx) : NULL;
    if (obstacle)
        fprintf(stderr, "no CUDA-GL interop (%s): copying through the host\n", obstacle);
    if (!buffer.shared)
        buffer.on_host = host_state(buffer.count);
    return buffer;
}

void close_boid_buffer(boid_buffer *buffer)
{
    if (buffer->shared)
        stop_sharing(buffer);
    glDeleteBuffers(1, &buffer->name);
    free(buffer->on_host.data);
}

void fill_boid_buffer(boid_buffer *buffer, simulation *sim)
{
    if (buffer->shared) {
        fill_shared(buffer, sim);
    } else {
        read_state(sim, buffer->on_host);
        glBindBuffer(GL_ARRAY_BUFFER, buffer->name);
        glBufferSubData(GL_ARRAY_BUFFER, 0, upsw_bytes(buffer->on_host), buffer->on_host.data);
    }
}

const char *route_of(const boid_buffer *buffer)
{
    return buffer->shared ? "CUDA-GL interop" : "through the host";
}
