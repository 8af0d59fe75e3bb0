import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import pytest

from eigenlens.components.server.api import PageRequest
from eigenlens.components.server.jobs import TURN_SECONDS, Job, Jobs, Kind
from eigenlens.components.views.view import Pace
from eigenlens.core.progress import Cancelled, Turn, report, watched_as

LONG_AGO = -60  # as a job's `cpu_at_start`, it makes the job a long one
FRAME, ERRAND, RESTING, VERDICTS, PREVIEWS, AHEAD = Kind


@contextmanager
def elsewhere(jobs, job):
    """The job runs on a thread of its own. Yields a function that has it report, as a future."""
    running = jobs.running(job)
    with ThreadPoolExecutor(1) as thread:
        entered = thread.submit(running.__enter__)
        try:
            yield entered, lambda: thread.submit(report, "Working on")
        finally:
            job.cancelled = True
            thread.submit(running.__exit__, None, None, None)


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@pytest.mark.parametrize(
    ("older", "newer", "dropped"),
    [
        (("a", 1, FRAME), ("a", 2, FRAME), True),
        (("a", 1, FRAME), ("a", 1, FRAME), False),  # the newer one needs that solve
        (("a", 1, FRAME), ("b", 2, FRAME), False),
        (("a", 1, FRAME), ("a", 2, VERDICTS), False),
        (("a", 1, ERRAND), ("a", 2, FRAME), False),
        (("a", 1, VERDICTS), ("a", 2, FRAME), True),
        (("a", 1, VERDICTS), ("b", 2, FRAME), False),
        (("a", 1, AHEAD), ("b", 2, FRAME), True),
        (("a", 1, RESTING), ("a", 2, FRAME), True),
        (("a", 1, RESTING), ("b", 2, FRAME), False),  # or b's drag would stop a's verdicts
        (("a", 1, AHEAD), ("b", 2, FRAME, True), False),  # a slice of b's sweep
    ],
)
def test_superseded_work_and_work_ahead_are_dropped(older, newer, dropped):
    jobs = Jobs()
    with elsewhere(jobs, Job(*older)) as (entered, reports):
        entered.result()
        with jobs.running(Job(*newer)):
            assert isinstance(reports().exception(), Cancelled) == dropped


@pytest.mark.parametrize(
    ("kind", "other", "ran", "pause"),
    [
        (VERDICTS, "a", 0.05, 0.3),
        (VERDICTS, "b", 0.05, 0.05),
        (PREVIEWS, "b", 0.05, 0.3),
        (VERDICTS, "b", 60, 0.5),
    ],
)
def test_background_work_pauses_in_proportion_while_somebody_waits(
    kind, other, ran, pause, monkeypatch
):
    jobs, job, pauses = Jobs(), Job("a", 1, kind), []
    monkeypatch.setattr(time, "sleep", pauses.append)
    with jobs.running(job):
        report("Solving")
        with elsewhere(jobs, Job(other, 1, FRAME, started=time.monotonic() + 60)) as (entered, _):
            entered.result()
            job.cpu_at_report = time.thread_time() - ran
            report("Solving")
    assert pauses == [pytest.approx(pause, abs=0.02)]


def long_jobs(stack, jobs, kind, count):
    """Each is in a lane or in the queue before the next starts."""
    started = []
    for number in range(count):
        job = Job(f"{kind.name} {number}", 1, kind, started=number - 60, cpu_at_start=LONG_AGO)
        entered, reports = stack.enter_context(elsewhere(jobs, job))
        until(lambda: entered.done() or job.held_up)  # noqa: B023
        started.append((job, entered, reports))
    return started


def test_long_work_waits_for_a_lane_in_order_and_is_told_why_and_quick_work_does_not_wait():
    jobs = Jobs()
    with ExitStack() as rest:
        with ExitStack() as first:
            long_jobs(first, jobs, ERRAND, 1)
            _, (_, third, _), (fourth, waits, _) = long_jobs(rest, jobs, ERRAND, 3)
            assert not third.done()
            assert jobs.progress(fourth.tab)["doing"] == "Waiting for other visitors' long exports"
            with jobs.running(Job("quick", 4, ERRAND)):
                report("Solving")
        third.result(30)
        assert not waits.done()


def test_no_number_of_other_long_jobs_holds_up_verdicts():
    jobs = Jobs()
    with ExitStack() as stack:
        for kind in (FRAME, ERRAND, RESTING, PREVIEWS, AHEAD):
            long_jobs(stack, jobs, kind, 3)
        [(job, entered, _)] = long_jobs(stack, jobs, VERDICTS, 1)
        assert entered.done() and jobs.progress(job.tab) is None


def test_a_long_test_against_chance_hands_its_lane_to_a_new_one_and_gets_it_back():
    jobs = Jobs()
    with ExitStack() as stack:
        [(old, _, reports)] = long_jobs(stack, jobs, VERDICTS, 1)
        with ExitStack() as newcomer:
            [(new, entered, _)] = long_jobs(newcomer, jobs, VERDICTS, 1)
            new.tab = "new"
            assert jobs.progress("new") == {
                "doing": "Waiting for other visitors' long tests against chance",
                "fraction": None,
                "cancellable": False,
            }
            old.in_lane_since = time.monotonic() + 60  # its turn is not over
            reports().result()
            assert not entered.done()
            old.in_lane_since = time.monotonic() - TURN_SECONDS
            resumed = reports()
            entered.result(30)
            assert not resumed.done()
        resumed.result(30)


def test_a_stream_of_new_tests_against_chance_does_not_starve_an_older_one(monkeypatch):
    clock = SimpleNamespace(now=time.monotonic(), sleep=time.sleep, thread_time=time.thread_time)
    clock.monotonic = lambda: clock.now
    monkeypatch.setattr("eigenlens.components.server.jobs.time", clock)
    jobs = Jobs()
    with ExitStack() as stack:
        [(old, _, reports)] = long_jobs(stack, jobs, VERDICTS, 1)
        with ExitStack() as first:
            [(_, entered, _)] = long_jobs(first, jobs, VERDICTS, 1)
            clock.now += TURN_SECONDS + 1
            resumed = reports()
            entered.result(30)
            until(lambda: old.held_up)
            clock.now += TURN_SECONDS + 2  # the old one has now waited for longer than it has run
            [(_, later, _)] = long_jobs(stack, jobs, VERDICTS, 1)
        resumed.result(10)
        reports().result(10)  # and it gets a whole turn
        assert not later.done()


def test_whoever_waits_for_the_same_work_hears_how_it_is_getting_on():
    jobs, turn, release = Jobs(), Turn(), threading.Event()
    waiter = Job("b", 1, FRAME, cpu_at_start=LONG_AGO)

    def work(job):
        with jobs.running(job), turn.taken():
            report("Solving", 0.25)
            release.wait()

    with ThreadPoolExecutor(2) as pool:
        try:
            pool.submit(work, Job("a", 1, FRAME))
            until(lambda: (jobs.progress("a") or {}).get("fraction"))
            waits = pool.submit(work, waiter)
            until(lambda: waiter.held_up)
            told = jobs.progress("b")
            assert told["doing"] == "Waiting for work that is under way: Solving"
            assert (told["fraction"], waiter.in_lane_since) == (0.25, None)
            jobs.cancel("b")
            assert isinstance(waits.exception(30), Cancelled)
        finally:
            release.set()


def test_a_superseded_job_goes_on_working_but_does_not_wait():
    jobs, turn, older = Jobs(), Turn(), Job("a", 1, FRAME, cpu_at_start=LONG_AGO)
    with turn.taken(), jobs.running(older), watched_as("Exporting", 0, 1):
        with jobs.running(Job("a", 1, FRAME)):
            pass
        report("Waiting for work that is under way")
        assert older.in_lane_since is not None
        with pytest.raises(Cancelled), turn.taken():
            pass


@pytest.mark.parametrize(
    ("paces", "kind"),
    [([Pace.AHEAD, Pace.LIVE], AHEAD), ([Pace.JUDGED], VERDICTS)]
    + [([pace], RESTING) for pace in (Pace.AT_REST, Pace.SHARPENED)],
)
def test_the_kind_of_a_request_follows_from_its_paces(paces, kind):
    assert PageRequest(query={}, paces=paces, ahead=True).kind is kind
    assert PageRequest(query={}, paces=paces).kind is FRAME
