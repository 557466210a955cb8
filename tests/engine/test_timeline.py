from hypothesis import given
from hypothesis import strategies as st

from workbench.core.steps import Step
from workbench.engine.timeline import Timeline


@given(st.integers(1, 2000), st.integers(1, 2000))
def test_thinning_keeps_the_budget_the_trace_and_the_first_best_and_last(n_steps, best):
    timeline, best = Timeline(budget=20_000_000), min(best, n_steps)
    for number in range(1, n_steps + 1):
        timeline.add(Step(number, 0, {"value": number}, n_bytes=1_000_000, merit=-abs(number - best)))
    kept = [1]
    while (following := timeline.after(kept[-1])) != kept[-1]:
        kept.append(following)
    assert {1, best, n_steps} <= set(kept) and min(n_steps, 8) <= len(kept) <= 20
    assert timeline.trace["value"] == list(range(1, n_steps + 1))
    assert all(
        timeline.at(number).state == max(one for one in kept if one <= number) for number in range(1, n_steps + 1, 37)
    )
