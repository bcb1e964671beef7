from labs.loop import WEEKS, weeks


def test_a_press_that_was_waiting_when_the_weeks_ran_out_changes_nothing():
    last = next(weeks.frames(["rest"] * (WEEKS - 1), "study"))
    assert last.status.startswith("Your total")
    assert [frame.data() for frame in weeks.frames(last.state, "rest")] == [last.data()]
