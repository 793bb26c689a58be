// upsweep._native: the C API's calls under their own names, as methods of a context or a flock.
#include "context.h"
#include "flock.h"

#include <nanobind/stl/vector.h>
#include <upsweep/neighbours.h>
#include <upsweep/scan.h>
#include <upsweep/segmented.h>
#include <upsweep/select.h>
#include <upsweep/sort.h>

namespace
{
template <class... Arguments>
auto method(upsw_status (*call)(upsw_context *, Arguments...))
{
    return [call](context &self, Arguments... arguments) {
        self.run([&] { return call(self.get(), arguments...); });
    };
}

// The library writes a count to backend memory, which Python holds as an array of one int64.
uint64_t *counter(upsw_array count)
{
    return count.count == 1 && count.type == UPSW_I64 ? static_cast<uint64_t *>(count.data)
                                                      : nullptr;
}

// For a call whose last argument, after `Arguments`, gets a count.
template <class... Arguments, class Call>
auto counted(Call call)
{
    return [call](context &self, Arguments... arguments, upsw_array count) {
        self.run([&] { return call(self.get(), arguments..., counter(count)); });
    };
}

template <class Call>
auto by_rule(Call call, upsw_rule keep)
{
    return counted<upsw_array, upsw_array>(
        [=](upsw_context *ctx, upsw_array in, upsw_array out, uint64_t *kept) {
            return call(ctx, keep, in, out, kept);
        });
}

upsw_status select_masked(upsw_context *ctx, upsw_array mask, upsw_array in, upsw_array out,
                          uint64_t *kept)
{
    return upsw_select(ctx, upsw_keep_masked(mask), in, out, kept);
}

upsw_status nth(upsw_context *ctx, upsw_segments segments, upsw_array keys,
                const std::vector<uint64_t> &places, upsw_array out, upsw_array indices,
                unsigned flags)
{
    return upsw_nth(ctx, segments, keys, places.data(), places.size(), out, indices, flags);
}

upsw_status find_neighbours(upsw_context *ctx, int dimensions, float radius,
                            std::array<float, 3> box, upsw_array points, upsw_array queries,
                            upsw_array clouds, upsw_array query_clouds, upsw_array offsets,
                            upsw_array indices, upsw_array displacements)
{
    const upsw_neighbour_search search = {
        sizeof search, dimensions, radius, {box[0], box[1], box[2]}, queries, clouds, query_clouds};
    return upsw_find_neighbours(ctx, &search, points, offsets, indices, displacements);
}

void bind_context(nb::module_ &module)
{
    using array = upsw_array;
    nb::class_<context>(module, "Context")
        .def(nb::init<upsw_backend, int, nb::object, bool>(), nb::arg(), nb::arg(),
             nb::arg().none(), nb::arg())
        .def("describe", [](context &self) { return upsw_describe(self.get()); })
        .def("set_stream", &context::set_stream, nb::arg(), nb::arg().none())
        .def("wait", method(upsw_wait))
        .def("scan", method(upsw_scan))
        .def("segmented_scan_from", method(upsw_segmented_scan_from))
        .def("scan_records", method(upsw_scan_records))
        .def("reduce_records", method(upsw_reduce_records))
        .def("recurrence", method(upsw_recurrence))
        .def("recurrence_gradients", method(upsw_recurrence_gradients))
        .def("reduce_by_key", counted<array, array, array, array, upsw_op>(upsw_reduce_by_key))
        .def("reduce_by_heads", counted<array, array, array, upsw_op>(upsw_reduce_by_heads))
        .def("run_lengths", counted<array, array, array>(upsw_run_lengths))
        .def("offsets_from_keys", method(upsw_offsets_from_keys))
        .def("select_masked", counted<array, array, array>(select_masked))
        .def("select_unique", by_rule(upsw_select, upsw_keep_unique()))
        .def("unique_indices", by_rule(upsw_select_indices, upsw_keep_unique()))
        .def("nonzero_indices", by_rule(upsw_select_indices, upsw_keep_nonzero()))
        .def("gather_records", method(upsw_gather_records))
        .def("sort_pairs", method(upsw_sort_pairs))
        .def("merge", method(upsw_merge))
        .def("segmented_sort", method(upsw_segmented_sort))
        .def("segmented_argsort", method(upsw_segmented_argsort))
        .def("segmented_sort_with_indices", method(upsw_segmented_sort_with_indices))
        .def("segmented_top", method(upsw_segmented_top))
        .def("nth", method(nth))
        .def("search", method(upsw_search))
        .def("reduce_by_id", method(upsw_reduce_by_id))
        .def("count_ids", method(upsw_count_ids))
        .def("group", method(upsw_group))
        .def("find_neighbours", method(find_neighbours));
}
} // namespace

NB_MODULE(_native, module)
{
    // A daemon thread's contexts are still there at exit.
    nb::set_leak_warnings(false);
    module.attr("VERSION") = UPSW_VERSION;
    module.attr("EXCLUSIVE") = int(UPSW_EXCLUSIVE);
    module.attr("DESCENDING") = int(UPSW_DESCENDING);
    module.attr("REVERSE") = int(UPSW_REVERSE);
    module.attr("AFTER_EQUAL") = int(UPSW_AFTER_EQUAL);
    module.attr("FACTOR_PER_RECORD") = int(UPSW_FACTOR_PER_RECORD);
    module.attr("FACTOR_PER_COLUMN") = int(UPSW_FACTOR_PER_COLUMN);
    nb::enum_<upsw_backend>(module, "Backend")
        .value("auto", UPSW_AUTO)
        .value("cpu", UPSW_CPU)
        .value("cuda", UPSW_CUDA);
    nb::enum_<upsw_op>(module, "Op")
        .value("sum", UPSW_SUM)
        .value("product", UPSW_PRODUCT)
        .value("min", UPSW_MIN)
        .value("max", UPSW_MAX);
    nb::enum_<upsw_segment_kind>(module, "By")
        .value("keys", UPSW_BY_KEYS)
        .value("heads", UPSW_BY_HEADS)
        .value("offsets", UPSW_BY_OFFSETS)
        .value("rows", UPSW_BY_ROWS);
    bind_context(module);
    bind_flock(module);
}
