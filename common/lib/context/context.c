/* A context's life: choosing a backend, streams, waiting, and the last error. */
#include "common/lib/checks.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Thread_local char error_without_context[UPSW_SENTENCE_SIZE];

upsw_status upsw_fail(upsw_context *ctx, upsw_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(ctx ? ctx->error : error_without_context, UPSW_SENTENCE_SIZE, format, arguments);
    va_end(arguments);
    if (ctx && status == UPSW_DEVICE_ERROR)
        ctx->broken = true;
    return status;
}

const char *upsw_last_error(const upsw_context *ctx)
{
    return ctx ? ctx->error : error_without_context;
}

static upsw_status check_options(const upsw_options *options)
{
    if ((unsigned)options->backend > UPSW_CUDA)
        return UPSW_REFUSE(NULL, "%d is not a backend", (int)options->backend);
    if (options->device < -1)
        return UPSW_REFUSE(NULL, "%d is not a device number", options->device);
    if (options->threads < 0)
        return UPSW_REFUSE(NULL, "%d is not a thread count", options->threads);
    if (!options->allocator.allocate != !options->allocator.release)
        return UPSW_REFUSE(NULL, "an allocator needs both allocate and release");
    if (!options->lender.borrow != !options->lender.give_back)
        return UPSW_REFUSE(NULL, "a lender needs both borrow and give_back");
    return UPSW_OK;
}

static upsw_status open_backend(upsw_context *ctx, upsw_backend wanted)
{
    if (wanted == UPSW_CPU)
        return upsw_open_cpu(ctx);
#if UPSW_WITH_CUDA
    upsw_status status = upsw_open_cuda(ctx);
#else
    upsw_status status = upsw_fail(ctx, UPSW_NO_DEVICE,
                                   "built without CUDA: install the CUDA Toolkit, and build again");
#endif
    if (status != UPSW_NO_DEVICE || wanted == UPSW_CUDA)
        return status;

    UPSW_TRY(upsw_open_cpu(ctx));
    size_t used = strlen(ctx->description);
    snprintf(ctx->description + used, sizeof ctx->description - used, " (%s)", ctx->error);
    ctx->error[0] = '\0';
    return UPSW_OK;
}

upsw_status upsw_create_with(upsw_context **ctx, const upsw_options *options)
{
    if (!ctx)
        return UPSW_REFUSE(NULL, "ctx is NULL");
    *ctx = NULL;
    upsw_options whole = upsw_default_options();
    if (!upsw_read_sized(&whole, options, sizeof(void *)))
        return UPSW_REFUSE(NULL, "options must start from upsw_default_options()");
    UPSW_TRY(check_options(&whole));

    upsw_context *made = calloc(1, sizeof *made);
    if (!made)
        return upsw_fail(NULL, UPSW_OUT_OF_MEMORY, "no memory for a context");
    made->allocator = whole.allocator;
    made->lender = whole.lender;
    made->threads = whole.threads;
    made->device = whole.device;

    upsw_status status = open_backend(made, whole.backend);
    if (status == UPSW_OK) {
        *ctx = made;
    } else {
        upsw_fail(NULL, status, "%s", made->error);
        free(made);
    }
    return status;
}

upsw_status upsw_create(upsw_context **ctx, upsw_backend backend)
{
    upsw_options options = upsw_default_options();
    options.backend = backend;
    return upsw_create_with(ctx, &options);
}

void upsw_destroy(upsw_context *ctx)
{
    if (!ctx)
        return;
    ctx->table->close(ctx);
    upsw_release_scratch(ctx);
    free(ctx);
}

upsw_backend upsw_backend_of(const upsw_context *ctx)
{
    return ctx ? ctx->backend : UPSW_AUTO;
}

const char *upsw_describe(const upsw_context *ctx)
{
    return ctx ? ctx->description : "no context";
}

upsw_card upsw_card_of(const upsw_context *ctx)
{
    return ctx->card;
}

void *upsw_stream_of(const upsw_context *ctx)
{
    return ctx->stream;
}

int upsw_swap_threads(upsw_context *ctx, int threads)
{
    int old = ctx->threads;
    ctx->threads = threads;
    return old;
}

upsw_status upsw_set_stream(upsw_context *ctx, void *cuda_stream)
{
    UPSW_TRY(upsw_check_context(ctx));
    if (cuda_stream != ctx->stream)
        UPSW_TRY(ctx->table->use_stream(ctx, cuda_stream));
    ctx->stream = cuda_stream;
    return UPSW_OK;
}

upsw_status upsw_wait(upsw_context *ctx)
{
    UPSW_TRY(upsw_check_context(ctx));
    UPSW_TRY(ctx->table->wait(ctx));
    const char *sentence = *ctx->bad_data;
    *ctx->bad_data = NULL;
    if (sentence && sentence[strlen(sentence) - 1] == ' ')
        return UPSW_REFUSE(ctx, "%s%zu", sentence, (size_t)*upsw_bad_item(ctx));
    return sentence ? UPSW_REFUSE(ctx, "%s", sentence) : UPSW_OK;
}
