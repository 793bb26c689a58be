import pickle

import numpy as np
import pytest

import upsweep


def at_rest(*xs):
    state = np.zeros((len(xs), 6), "float32")
    state[:, 0] = xs
    return state


def flock_like(kind, count, **options):
    backend = "auto" if kind.on_gpu else "cpu"
    return upsweep.Flock(count, like=kind.make([0]), backend=backend, **options)


def numpy_step(state, cohesion, separation, alignment, max_speed, time_step, box):
    """One step in a periodic box, over all pairs; and the distances."""
    position, velocity = state[:, :3].astype(float), state[:, 3:].astype(float)
    offset = position[None] - position[:, None]
    offset -= box * np.round(offset / box)
    distance = np.linalg.norm(offset, axis=2) + np.diag(np.full(len(state), np.inf))

    def total(rule, terms, mean):
        near = (distance < rule[0])[..., None]
        return rule[1] * (near * terms).sum(1) / (np.maximum(near.sum(1), 1) if mean else 1)

    velocity = velocity + total(alignment, velocity[None], mean=True)
    velocity += total(cohesion, offset, mean=True) - total(separation, offset, mean=False)
    velocity /= np.maximum(np.linalg.norm(velocity, axis=1, keepdims=True) / max_speed, 1)
    position = (position + time_step * velocity + box / 2) % box - box / 2
    return np.hstack([position, velocity]), distance


def test_a_step_matches_numpy(kind):
    rules = {"cohesion": (6, 0.02), "separation": (2, 0.3), "alignment": (4, 0.15)}
    model = {**rules, "max_speed": 0.7, "time_step": 0.4, "box": 30}
    random = np.random.default_rng(0)
    state = np.float32(random.uniform(-1, 1, (300, 6)) * [15, 15, 15, 0.5, 0.5, 0.5])
    wanted, distance = numpy_step(state, **model)

    flock = flock_like(kind, 300, boundary="periodic", **model)
    flock.set_state(kind.laid_out(state, "transposed"))
    kind.check(flock.neighbours(), (distance < 6).sum(1))
    flock.step()
    np.testing.assert_allclose(kind.read(flock.state()), wanted, atol=1e-4)


def test_defaults_are_the_librarys(kind):
    flock = flock_like(kind, 2)
    flock.set_state(at_rest(-2, 2))
    flock.step()
    wanted = [[-1.992, 0, 0, 0.04, 0, 0], [1.992, 0, 0, -0.04, 0, 0]]
    np.testing.assert_allclose(kind.read(flock.state()), wanted, rtol=1e-6)


def test_a_seed_settles_the_run(kind):
    first, second, other = (flock_like(kind, 500, box=30, seed=seed) for seed in (7, 7, 8))
    first.step(5)
    other.step(5)
    for _ in range(5):
        second.step()
    out = kind.laid_out(np.zeros((500, 6), "float32"), "strided")
    assert second.state(out) is out
    kind.check(out, kind.read(first.state()))
    assert not np.array_equal(kind.read(other.state()), kind.read(out))


def test_a_bad_state_changes_nothing(kind):
    flock = flock_like(kind, 2)
    flock.set_state(at_rest(1, 2))
    with pytest.raises(ValueError, match="boid"):
        flock.set_state(kind.make(at_rest(0, 1e6)))
    with pytest.raises(ValueError, match="shape"):
        flock.set_state(at_rest(0, 1).T)
    kind.check(flock.state(), at_rest(1, 2))


def test_no_boids(kind):
    flock = flock_like(kind, 0)
    flock.step()
    assert len(flock) == 0
    kind.check(flock.state(), at_rest())


def test_numpy_arrays_from_a_flock_on_the_gpu(without_gpu):
    try:
        flock = upsweep.Flock(500, box=30, backend="cuda")
    except RuntimeError as error:
        without_gpu(str(error))
    twin = upsweep.Flock(500, box=30, backend="cpu")
    assert "CPU" in repr(twin) and "CPU" not in repr(flock)
    flock.step()
    twin.step()
    np.testing.assert_allclose(flock.state(), twin.state(), atol=1e-4)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"box": -1}, "the box's side is -1"),
        ({"count": -1}, "count is -1"),
        ({"count": 2**40}, "a flock has at most"),
        ({"boundary": "wall"}, "teleport or periodic"),
        ({"backend": "gpu"}, "auto, cpu or cuda"),
    ],
)
def test_bad_settings(options, words):
    with pytest.raises(ValueError, match=words):
        upsweep.Flock(**{"count": 1, "backend": "cpu", **options})


def test_a_setting_takes_effect(kind):
    flock = flock_like(kind, 50, model="birds", dimensions=2)
    assert (flock.time_step, flock.steering, flock.dimensions) == (0.6, "match", 2)
    flock.configure(min_speed=0, cohesion=(7, 0.1))
    flock.max_speed = 0
    flock.step()
    assert flock.cohesion == (7, 0.1) and not kind.read(flock.state())[:, 2:].any()
    with pytest.raises(AttributeError, match="maxspeed"):
        flock.maxspeed = 1
    with pytest.raises(ValueError, match="the noise is -1"):
        flock.configure(max_speed=2, noise=[-1])
    assert flock.max_speed == 0


def test_many_flocks_are_each_as_if_alone(kind):
    many = flock_like(kind, 100, model="vicsek", seed=[4, 5], noise=[0.5, 3])
    alone = flock_like(kind, 100, model="vicsek", seed=5, noise=3)
    many.step(3)
    alone.step(3)
    assert (len(many), many.seed, many.noise, alone.noise) == (100, (4, 5), (0.5, 3), 3)
    state = kind.read(many.state())
    np.testing.assert_allclose(state[1], kind.read(alone.state()), atol=1e-5)
    measures = many.measure()
    polarisation = np.linalg.norm(state[..., 3:].mean(1), axis=1) / 0.03
    np.testing.assert_allclose(kind.read(measures.polarisation), polarisation, atol=1e-5)
    np.testing.assert_allclose(
        kind.read(measures.mean_neighbours), kind.read(many.neighbours()).mean(1)
    )


@pytest.mark.parametrize("seed", [3, [3], [3, 4]])
def test_a_pickled_flock_goes_on_to_the_bit(kind, seed):
    flock = flock_like(kind, 200, model="birds", box=40, seed=seed)
    flock.step(3)
    twin = pickle.loads(pickle.dumps(flock))
    flock.step(3)
    twin.step(3)
    assert twin.steps == 6
    kind.check(twin.state(), kind.read(flock.state()))
    saved = flock.checkpoint()
    assert upsweep.Flock.from_checkpoint(saved, backend="cpu").checkpoint() == saved
    with pytest.raises(ValueError, match="checkpoint"):
        upsweep.Flock.from_checkpoint(saved[:-1], backend="cpu")
