"""Methods that need no data, in the window."""

import pytest

from workbench.ui.exports.report import write_report


def test_a_run_is_kept_saved_reopened_and_reported_with_no_table(user, table, tmp_path):
    user.fit("metropolis-hastings", n_samples=2000)
    values, session = user.result.values, user.controller.session
    assert not user.window.sidebar.pages["data"].isEnabled()
    user.window.keeper.keep()
    user.window.keeper.save_to(path := tmp_path / "walk.wbp")
    user.wait(lambda: session.path == path)
    user.open(table)
    user.controller.open_file(str(path))
    user.settle()
    assert user.result.values == values and not user.controller.is_stale
    write_report(session.runs, report := tmp_path / "walk.html")
    assert "Autocorrelation" in report.read_text(encoding="utf-8")
    user.fit("k-means")  # which has no data to use, and so opens its example
    assert session.state.sample == "blobs"


def test_the_open_table_is_left_alone_and_out_of_the_run(user, table):
    user.open(table)
    session, opened = user.controller.session, user.controller.session.table
    user.controller.open_example("gibbs-sampling")
    user.settle()
    user.window.keeper.keep()
    user.idle()
    assert session.table is opened and user.window.keeper.dialog is None and not user.controller.is_stale
    assert not session.runs[0].table.columns and not session.runs[0].original.columns


def test_a_click_sets_the_start_and_the_density_follows_to_another_sampler(user):
    user.fit("metropolis-hastings", density="exp(-x^2 - y^2)")
    user.controller.edit(user.cards["density"].content.on_click(1.5, -2))
    user.settle()
    assert user.player.job.timeline.at(1).state.points[:, 0, 0].tolist() == [1.5, -2]
    user.controller.edit({"density": "exp(-x^2 - y^2) * (x < 0)"})  # where that start has no density
    user.controller.run()
    user.settle()
    user.controller.choose("rejection-sampling")
    user.settle()
    assert user.result.values["sd_y"] == pytest.approx(0.5**0.5, abs=0.01)


def test_the_offer_under_an_error_can_restore_the_last_good_setting(user):
    user.fit("rejection-sampling", target="skewed", envelope="box")
    user.controller.edit({"height": 0.1})
    user.controller.run()
    user.wait(lambda: user.controller.error)
    user.window.banner.offer.click()
    user.settle()
    assert user.result.settings["height"] is None
