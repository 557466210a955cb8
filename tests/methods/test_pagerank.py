import networkx as nx
import numpy as np
import pandas as pd
import pytest

import workbench
from workbench.algorithms.graphs import graph, numbering
from workbench.methods.graphs import links

WEB = pd.DataFrame({"from": list("AAABBCDD"), "to": list("BCDADCBC")})


def ranks(table, **settings):
    return workbench.run("pagerank", table, **settings).tables["ranks"].set_index("node")["rank"].to_dict()


def random_links(seed):
    """With repeats, loops, dead ends and weights of zero."""
    random = np.random.default_rng(seed)
    return pd.DataFrame({"u": random.integers(25, size=150), "v": random.integers(40, size=150)}).assign(
        w=random.integers(4, size=150) / 3
    )


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    for module, name in (graph, "LINKS_PER_CALL"), (numbering, "NAMES_PER_CALL"), (links, "NAMES_PER_CALL"):
        monkeypatch.setattr(module, name, 32)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("weight", [None, "w"])
@pytest.mark.parametrize("directed", [True, False])
@pytest.mark.parametrize("is_personal", [True, False])
def test_it_agrees_with_networkx(seed, weight, directed, is_personal):
    table, damping = random_links(seed), (0.85, 0.5, 0.95)[seed]
    jumps = {int(table.u.min()): 2, int(table.v.max()): 1} if is_personal else None
    peer = nx.from_pandas_edgelist(table, "u", "v", "w", nx.MultiDiGraph if directed else nx.MultiGraph)
    expected = nx.pagerank(peer, damping, jumps, max_iter=2000, tol=1e-14, weight=weight)
    found = ranks(table, weight=weight, directed=directed, damping=damping, personalisation=jumps)
    assert found == pytest.approx(expected, abs=1e-8)
    assert list(found.values()) == sorted(found.values(), reverse=True)


@pytest.mark.parametrize(
    "written",
    [
        lambda ends: ends.map("节点 <{}>".format),
        lambda ends: ends * 10**15 + 1,
        lambda ends: ends - 20,
        lambda ends: ends.astype({"u": "category", "v": str}),
        lambda ends: (ends + 10**15).astype({"u": float, "v": "Int64"}),
        lambda ends: ends.astype({"u": object, "v": "uint8"}),
    ],
)
def test_nodes_are_the_same_however_they_are_written(written):
    table = random_links(0)[["u", "v"]]
    other, expected = written(table), ranks(table)
    found = {str(node): rank for node, rank in ranks(other).items()}
    assert len(found) == len(expected)
    assert [found[str(node)] for node in other.v] == pytest.approx([expected[node] for node in table.v])


def test_links_with_gaps_are_left_out_with_their_nodes():
    gappy = pd.concat(
        [WEB.assign(w=1), pd.DataFrame({"from": ["E", None, "F"], "to": [None, "A", "A"], "w": [1, 1, None]})]
    )
    assert ranks(gappy, weight="w") == pytest.approx(ranks(WEB))
    assert "3 links" in workbench.run("pagerank", gappy, weight="w").notes[0]


def test_columns_are_chosen_by_name_and_else_past_row_numbers_and_measurements():
    assert ranks(WEB[["to", "from"]]) == ranks(WEB)
    table = pd.DataFrame({"n": range(8), "length": 0.5, "p": WEB["from"], "q": WEB["to"]})
    assert ranks(table) == ranks(WEB)


def test_jumps_can_be_typed_listed_or_shared_out():
    assert ranks(WEB, personalisation="A, B") == ranks(WEB, personalisation=["A", "B"])
    assert ranks(WEB, personalisation="A:3, B", damping=0) == {"A": 0.75, "B": 0.25, "C": 0, "D": 0}


def test_a_cycle_without_jumps_says_that_it_never_settles():
    cycle = pd.DataFrame({"from": ["A", "B"], "to": ["B", "A"]})
    assert "still changing" in workbench.run("pagerank", cycle, damping=1, personalisation="A", max_iter=9).notes[0]
    assert "and 1 other" in str(workbench.run("pagerank", cycle).sentence)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"personalisation": "Z"}, "no node “Z”"),
        ({"personalisation": "A:0"}, "Every share is 0"),
        ({"personalisation": "A:-1"}, "at least 0"),
        ({"weight": "w"}, "negative"),
        ({"weight": "name"}, "not numeric"),
        ({"source": "to", "destination": "to"}, "same column"),
    ],
)
def test_bad_input_names_its_cause(settings, cause):
    with pytest.raises(workbench.InputError, match=cause):
        ranks(WEB.assign(w=-1, name="x"), **settings)


def test_a_winner_that_links_only_to_itself_is_pointed_out():
    assert workbench.run("pagerank", WEB).notes == ["“C” links only to itself, which inflates its rank."]
    assert not workbench.run("pagerank", WEB.assign(to=list("BCDADABC"))).notes


def test_a_doubtful_guess_at_the_ends_is_spelled_out():
    birds = pd.DataFrame({"species": list("aabb"), "island": list("xyxx")})
    assert "from “species” to “island”" in workbench.run("pagerank", birds).notes[0]
    assert not workbench.run("pagerank", birds, source="species", destination="island").notes
    assert not workbench.run("pagerank", pd.DataFrame({"u": [1, 2, 3], "v": [2, 3, 1]})).notes
