// A upsw_context for Python: calls run without the GIL, memory comes from a Python function, and a
// status becomes an exception. As in C, one thread uses it at a time.
#pragma once

#include "casters.h"

#include <exception>
#include <unistd.h>
#include <unordered_map>
#include <utility>

class context {
public:
    // `allocator` takes a count of bytes and returns an array of them. None leaves it to the
    // library. If it `lends`, each call borrows its scratch, and the context keeps none.
    context(upsw_backend backend, int device, nb::object allocator, bool lends)
        : allocator(std::move(allocator))
    {
        upsw_options options = upsw_default_options();
        options.backend = backend;
        options.device = device;
        if (!this->allocator.is_none())
            options.allocator = {allocate, release, this};
        if (lends)
            options.lender = {allocate, give_back, this};
        run([&] { return upsw_create_with(&ctx, &options); });
    }

    context(const context &) = delete;

    ~context()
    {
        if (!may_clean_up())
            return;
        nb::gil_scoped_release unlocked;
        upsw_destroy(ctx);
    }

    upsw_context *get() const { return ctx; }

    // CUDA does not survive a fork, so a child leaves its parent's GPU contexts alone.
    bool may_clean_up() const { return upsw_backend_of(ctx) == UPSW_CPU || getpid() == process; }

    template <class Call>
    void run(Call call)
    {
        upsw_status status;
        {
            nb::gil_scoped_release unlocked;
            status = call();
        }
        // Callers catch their own allocator's exception, such as torch.OutOfMemoryError.
        std::exception_ptr cause = std::exchange(allocator_error, nullptr);
        if (status == UPSW_OK)
            return;
        if (cause)
            std::rethrow_exception(cause);
        PyErr_SetString(exception_for(status), upsw_last_error(ctx));
        throw nb::python_error();
    }

    // The library still needs a stream when it is given the next one, so its owner is kept till
    // then.
    void set_stream(uintptr_t stream, nb::object owner)
    {
        run([&] { return upsw_set_stream(ctx, reinterpret_cast<void *>(stream)); });
        stream_owner = std::move(owner);
    }

private:
    static PyObject *exception_for(upsw_status status)
    {
        switch (status) {
        case UPSW_INVALID_ARGUMENT:
            return PyExc_ValueError;
        case UPSW_OUT_OF_MEMORY:
            return PyExc_MemoryError;
        default:
            return PyExc_RuntimeError;
        }
    }

    void *borrow(size_t bytes)
    {
        auto array = nb::cast<dense_array>(allocator(bytes), false);
        void *memory = const_cast<void *>(array.data());
        borrowed.emplace(memory, std::move(array));
        return memory;
    }

    // The allocator works on the caller's current stream, which is also the context's.
    static void *allocate(void *user, size_t bytes, void *stream)
    {
        auto *self = static_cast<context *>(user);
        nb::gil_scoped_acquire locked;
        try {
            return self->borrow(bytes);
        } catch (...) {
            self->allocator_error = std::current_exception();
            return nullptr;
        }
    }

    // An ndarray takes the GIL for itself when it is dropped.
    static void release(void *user, void *memory)
    {
        static_cast<context *>(user)->borrowed.erase(memory);
    }

    // The allocator is stream-ordered, so the memory is not used again before the call's work is
    // done.
    static void give_back(void *user, void *memory, void *stream) { release(user, memory); }

    upsw_context *ctx = nullptr;
    pid_t process = getpid();
    nb::object allocator, stream_owner;
    std::exception_ptr allocator_error;
    std::unordered_map<void *, dense_array> borrowed;
};
