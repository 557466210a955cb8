from tests.methods.test_assumptions import NORMAL, grouped
from workbench.data import studies


def test_offers_lead_from_a_t_test_of_three_groups_to_games_howell(user):
    user.open(grouped(NORMAL, NORMAL + 2, 3 * NORMAL))
    user.controller.choose("t-test-independent", {"value": "y", "group": "g"})
    user.idle()
    user.controller.accept(user.controller.error.offer)
    user.settle()
    assert user.result.method == "anova"
    user.results.summary.buttons.offers[0].click()
    user.settle()
    user.open_tab("post_hoc")
    assert len(user.cards["post_hoc"].content.frame) == 3 and "Games–Howell test finds g 1 > g 0" in str(
        user.result.sentence
    )
    user.controller.choose("kruskal-wallis")
    user.settle()
    assert user.result.settings["value"] == "y"


def test_the_interaction_plot_turns_round(user):
    user.open(studies.tooth_growth())
    user.fit("anova-factorial")
    assert user.cards["data"].content.x.label == "dose"
    user.results.grid.chosen.emit("across", "supplement")
    user.wait(lambda: user.cards["data"].content.x.label == "supplement")
    assert [key.label for key in user.cards["data"].content.legend] == ["0.5", "1", "2"]
