import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.cluster import GAAClusterer
from scipy import sparse

from helpers import RolebookError
from helpers.fit import Dendrogram, choose_k, vrc_curve

seeds, sizes = st.integers(0, 10_000), st.integers(5, 16)


def vectors(seed, m):
    return np.random.default_rng(seed).random((m, 7)) ** 3


def partition(labels, names=None):
    names = np.arange(len(labels)) if names is None else names
    return {frozenset(names[labels == label].tolist()) for label in set(labels)}


def test_merges_by_eye():
    # At 0°, 0°, 60° and 90°: the twins merge, then the two that are 30° apart.
    tree = Dendrogram([[1, 0], [5, 0], [1, 3**0.5], [0, 2]])
    assert tree.merges[:, 2] == pytest.approx([0, 1 - 3**0.5 / 2, 0.75])
    assert [tree.cut(k).tolist() for k in (1, 2, 3, 4)] == [
        [0, 0, 0, 0],
        [0, 0, 1, 1],
        [0, 0, 1, 2],
        [0, 1, 2, 3],
    ]


@given(seeds, sizes)
def test_every_cut_is_that_of_nltks_dendrogram(seed, m):
    data = vectors(seed, m)
    clusterer = GAAClusterer(normalise=True)
    clusterer.cluster(list(data))
    unit = data / np.linalg.norm(data, axis=1, keepdims=True)
    for k in range(1, m + 1):
        groups = clusterer.dendrogram().groups(k)
        theirs = {frozenset(int(np.argmax(unit @ np.array(v))) for v in group) for group in groups}
        assert partition(Dendrogram(data).cut(k)) == theirs


@given(seeds, sizes)
def test_order_and_sparseness_do_not_matter(seed, m):
    data, order = vectors(seed, m), np.random.default_rng(seed).permutation(m)
    plain, shuffled = Dendrogram(data), Dendrogram(sparse.csr_array(data[order]))
    k = choose_k(plain)
    assert choose_k(shuffled) == k
    assert partition(shuffled.cut(k), order) == partition(plain.cut(k))


@pytest.mark.parametrize("data", [np.eye(8), np.ones((8, 3))])
def test_tied_distances_still_give_k_clusters(data):
    assert [len(set(Dendrogram(data).cut(k))) for k in range(1, 9)] == list(range(1, 9))


def test_vrc_by_hand():
    # Clusters {(1,0), (1,1)} and {(0,3)} have centroids (2,1) and (0,3); all sum to (2,4).
    between = 2 * (1 - 64 / (5 * 20)) + (1 - 16 / 20)
    within = (1 - 4 / 5) + (1 - 9 / 10)
    row = vrc_curve(Dendrogram([[1, 0], [1, 1], [0, 3]])).loc[2]
    assert row[["between", "within", "vrc"]].tolist() == pytest.approx(
        [between, within, between / within]
    )


@given(seeds, sizes)
def test_the_rule_follows_the_papers_formulas(seed, m):
    data = vectors(seed, m)
    tree = Dendrogram(data)

    def gap(a, b):
        return 1 - (a @ b) ** 2 / (a @ a) / (b @ b)

    def vrc(k):
        labels = tree.cut(k)
        centroids = [data[labels == label].mean(axis=0) for label in labels]
        between = sum(gap(c, data.mean(axis=0)) for c in centroids)
        return (between / (k - 1)) / (sum(map(gap, data, centroids)) / (m - k))

    omega = {k: vrc(k + 1) - 2 * vrc(k) + vrc(k - 1) for k in range(3, min(10, m - 2) + 1)}
    assert vrc_curve(tree)["omega"].dropna().to_dict() == pytest.approx(omega)
    assert choose_k(tree) == min(omega, key=omega.get)


@pytest.mark.parametrize("senses", [3, 4, 7, 10])
def test_planted_senses_are_found(senses):
    noise = np.random.default_rng(0).uniform(0, 0.1, (4 * senses, 30))
    assert choose_k(Dendrogram(np.repeat(np.eye(senses, 30), 4, axis=0) + noise)) == senses


@pytest.mark.parametrize(("m", "k"), [(1, 1), (2, 2), (3, 3), (4, 3), (5, 3)])
def test_few_fillers(m, k):
    assert choose_k(Dendrogram(vectors(0, m))) == k


@pytest.mark.parametrize(("distinct", "k"), [(1, 3), (2, 3), (3, 3), (5, 5)])
def test_duplicates_stop_at_the_first_perfect_clustering(distinct, k):
    assert choose_k(Dendrogram(np.repeat(vectors(0, distinct), 6, axis=0))) == k


def test_bad_input():
    with pytest.raises(RolebookError, match="zero length"):
        Dendrogram([[1, 0], [0, 0]])
    with pytest.raises(RolebookError, match="cannot make 3"):
        Dendrogram(np.eye(2)).cut(3)
