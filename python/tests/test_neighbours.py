import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import cKDTree

import upsweep


def lists_of(kind, offsets, indices, *rest):
    return [sorted(each) for each in np.split(kind.read(indices), kind.read(offsets)[1:-1])]


@given(
    seed=st.integers(0, 2**32),
    count=st.integers(1, 400),
    query_count=st.none() | st.integers(1, 50),
    dimensions=st.integers(2, 3),
    radius=st.floats(0.01, 5),
    periods=st.lists(st.sampled_from([0, 10, 37.5]), min_size=3, max_size=3),
    spread=st.sampled_from([0.5, 10, 100]),
)
def test_lists_are_scipys(kind, seed, count, query_count, dimensions, radius, periods, spread):
    random, box = np.random.default_rng(seed), np.array(periods[:dimensions], float)
    points = np.float32(random.normal(0, spread, (count, dimensions)))
    queries = np.float32(random.normal(0, spread, (query_count or 0, dimensions)))
    asked = queries if query_count else points
    found = upsweep.neighbours(
        kind.make(points),
        radius,
        queries=queries if query_count else None,
        box=box,
        displacements=True,
    )

    def wrapped(array):
        return np.where(box > 0, array % np.maximum(box, 1), array)

    tree, slack = cKDTree(wrapped(points), boxsize=box), 1e-4
    inner, outer = (tree.query_ball_point(wrapped(asked), radius + by) for by in (-slack, slack))
    for query, got in enumerate(lists_of(kind, *found)):
        itself = set() if query_count else {query}
        assert len(set(got)) == len(got)
        assert set(inner[query]) - itself <= set(got) <= set(outer[query]) - itself
    offsets, indices, moves = map(kind.read, found)
    wanted = points[indices].astype(float) - np.repeat(asked, np.diff(offsets), axis=0)
    wanted -= box * np.round(wanted / np.maximum(box, 1))
    np.testing.assert_allclose(moves, wanted, atol=slack)


@pytest.mark.parametrize("crowded", [slice(0), slice(0, None, 61), slice(1, None, 61)])
def test_many_points_whose_sample_may_mislead(kind, crowded):
    points = np.random.default_rng(0).uniform(0, 30, (12_000, 3)).astype("float32")
    points[crowded] = 15
    got = upsweep.neighbours(kind.make(points), 1, displacements=True)
    wanted = upsweep.neighbours(kind.make(points), 1, clouds=[0, 12_000], displacements=True)
    for part, expected in zip(got, wanted, strict=True):
        kind.check(part, kind.read(expected))
    for bad, words in (122, "not finite in point 122"), (slice(None), "not finite in point"):
        points[bad, 0] = np.nan
        with pytest.raises(ValueError, match=words):
            upsweep.neighbours(kind.make(points), 1)


def test_no_pair_crosses_clouds(kind):
    points = kind.make(np.zeros((5, 2)))
    found = upsweep.neighbours(points, 1, clouds=[0, 2, 2, 5])
    assert lists_of(kind, *found) == [[1], [0], [3, 4], [2, 4], [2, 3]]
    found = upsweep.neighbours(
        points, 1, clouds=[0, 2, 5], queries=[[0, 0]], query_clouds=[0, 0, 1]
    )
    assert lists_of(kind, *found) == [[2, 3, 4]]


@pytest.mark.parametrize(("points", "queries", "lists"), [(0, None, 0), (0, 2, 2), (3, 0, 0)])
def test_nothing_to_find(kind, points, queries, lists):
    queries = None if queries is None else np.zeros((queries, 3))
    found = upsweep.neighbours(
        kind.make(np.zeros((points, 3))), 1, queries=queries, displacements=True
    )
    kind.check(found[0], np.zeros(lists + 1, "int64"))
    assert [tuple(each.shape) for each in found[1:]] == [(0,), (0, 3)]


def test_displacements_have_gradients():
    torch = pytest.importorskip("torch")
    points = torch.tensor([[0.5, 0], [9.5, 0], [5, 5]], requires_grad=True)
    moves = upsweep.neighbours(points, 2, box=10, displacements=True)[2]
    assert moves.tolist() == [[-1, 0], [1, 0]]
    moves.square().sum().backward()
    assert points.grad.tolist() == [[4, 0], [-4, 0], [0, 0]]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"points": [[0, 0], [0, np.nan]]}, "not finite in point 1"),
        ({"points": [0, 0]}, r"\(N, 2\) or \(N, 3\)"),
        ({"queries": [[0, 0, 0]]}, r"must have \(N, 2\)"),
        ({"box": [9, 9, 9]}, "3 sides"),
        ({"box": 1}, "twice the radius"),
        ({"radius": -1}, "the radius is -1"),
        ({"clouds": [0, 3]}, "offsets"),
    ],
)
def test_bad_searches(kind, options, words):
    options = {"points": [[0, 0], [1, 1]], "radius": 1, **options}
    with pytest.raises(ValueError, match=words):
        upsweep.neighbours(kind.make(options.pop("points")), **options)
