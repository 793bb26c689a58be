// A flock and its model for Python.
#pragma once

#include "context.h"

#include <nanobind/stl/array.h>
#include <upsweep/flock.h>

#include <algorithm>

// The binding keeps `owner` alive for as long as its flock.
struct flock {
    context &owner;
    upsw_flock *boids = nullptr;

    flock(context &owner, const upsw_flock_model &model, size_t count, upsw_array seeds)
        : owner(owner)
    {
        owner.run(
            [&] { return upsw_flock_create_many(owner.get(), &boids, &model, count, seeds); });
    }

    flock(context &owner, upsw_array checkpoint) : owner(owner)
    {
        owner.run([&] { return upsw_flock_load(owner.get(), &boids, checkpoint); });
    }

    flock(const flock &) = delete;

    ~flock()
    {
        if (!owner.may_clean_up())
            return;
        nb::gil_scoped_release unlocked;
        upsw_flock_destroy(boids);
    }
};

template <class... Arguments>
auto flock_method(upsw_status (*call)(upsw_flock *, Arguments...))
{
    return [call](flock &self, Arguments... arguments) {
        self.owner.run([&] { return call(self.boids, arguments...); });
    };
}

inline void bind_model(nb::module_ &module)
{
    using model = upsw_flock_model;
    nb::enum_<upsw_boundary>(module, "Boundary")
        .value("teleport", UPSW_TELEPORT)
        .value("periodic", UPSW_PERIODIC);
    nb::enum_<upsw_steering>(module, "Steering")
        .value("add", UPSW_ADD_VELOCITY)
        .value("match", UPSW_MATCH_VELOCITY);
    nb::class_<model> bound(module, "Model");
    bound.def_static("boids", upsw_default_flock_model)
        .def_static("birds", upsw_bird_model)
        .def_static("vicsek", upsw_vicsek_model)
        .def_rw("max_speed", &model::max_speed)
        .def_rw("time_step", &model::time_step)
        .def_rw("box", &model::box)
        .def_rw("boundary", &model::boundary)
        .def_rw("dimensions", &model::dimensions)
        .def_rw("steering", &model::steering)
        .def_rw("field_of_view", &model::field_of_view)
        .def_rw("min_speed", &model::min_speed)
        .def_rw("noise", &model::noise)
        .def_prop_rw(
            "predator_position",
            [](const model &self) {
                const float *at = self.predator_position;
                return std::array{at[0], at[1], at[2]};
            },
            [](model &self, std::array<float, 3> at) {
                std::copy(at.begin(), at.end(), self.predator_position);
            });
    for (auto [name, member] :
         {std::pair{"cohesion", &model::cohesion}, std::pair{"separation", &model::separation},
          std::pair{"alignment", &model::alignment}, std::pair{"predator", &model::predator}})
        bound.def_prop_rw(
            name,
            [rule = member](const model &self) {
                return std::array{(self.*rule).radius, (self.*rule).weight};
            },
            [rule = member](model &self, std::array<float, 2> pair) {
                self.*rule = {pair[0], pair[1]};
            });
}

inline void bind_flock(nb::module_ &module)
{
    bind_model(module);
    nb::class_<flock>(module, "Flock")
        .def(nb::init<context &, const upsw_flock_model &, size_t, upsw_array>(),
             nb::keep_alive<1, 2>())
        .def(nb::init<context &, upsw_array>(), nb::keep_alive<1, 2>())
        .def("count", [](flock &self) { return upsw_flock_count(self.boids); })
        .def("members", [](flock &self) { return upsw_flock_members(self.boids); })
        .def("checkpoint_size", [](flock &self) { return upsw_flock_checkpoint_size(self.boids); })
        .def("get_model",
             [](flock &self) {
                 upsw_flock_model model = upsw_default_flock_model();
                 self.owner.run([&] { return upsw_flock_get_model(self.boids, &model); });
                 return model;
             })
        .def("get_steps",
             [](flock &self) {
                 uint64_t steps = 0;
                 self.owner.run([&] { return upsw_flock_get_steps(self.boids, &steps); });
                 return steps;
             })
        .def("set_model", flock_method(upsw_flock_set_model))
        .def("set_noises", flock_method(upsw_flock_set_noises))
        .def("get_members", flock_method(upsw_flock_get_members))
        .def("save", flock_method(upsw_flock_save))
        .def("step", flock_method(upsw_flock_step))
        .def("get_state", flock_method(upsw_flock_get_state))
        .def("set_state", flock_method(upsw_flock_set_state))
        .def("neighbours", flock_method(upsw_flock_neighbours))
        .def("measure", flock_method(upsw_flock_measure));
}
