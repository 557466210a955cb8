import numpy as np

from workbench.figures.diagram import lay_out
from workbench.figures.palette import class_colours

PARENTS, DEPTHS = np.array([0, 0, 0, 2, 2, 1, 1, 1]), np.array([0, 1, 1, 2, 2, 2, 2, 2])


def test_branches_do_not_cross_and_a_small_trees_leaves_are_evenly_spaced():
    nodes, x, _ = lay_out(PARENTS, DEPTHS, ())
    assert list(nodes) == [0, 1, 2, 5, 6, 7, 3, 4]
    np.testing.assert_allclose(x[nodes], [0.5, 0.3, 0.8, 0.1, 0.3, 0.5, 0.7, 0.9])


def test_folding_hides_a_nodes_descendants():
    assert list(lay_out(PARENTS, DEPTHS, {1}).nodes) == [0, 1, 2, 3, 4]


def test_every_class_has_its_own_colour_however_many_there_are():
    assert len(set(class_colours(100))) == 100 and class_colours(100)[:3] == class_colours(3)
