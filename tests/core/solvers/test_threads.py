from concurrent.futures import ThreadPoolExecutor

from threadpoolctl import threadpool_info, threadpool_limits

from eigenlens.core.solvers.threads import one_thread_pool


def threads():
    return sorted(pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas")


def test_one_pool_keeps_its_threads_and_all_get_them_back():
    with threadpool_limits(2):
        before, outer, inner = threads(), one_thread_pool(), one_thread_pool()
        outer.__enter__()
        inner.__enter__()
        outer.__exit__(None, None, None)  # as when two threads finish out of order
        assert sum(count > 1 for count in threads()) <= 1
        inner.__exit__(None, None, None)
        assert threads() == before


def test_a_solve_that_outlasts_another_thread_s_gives_the_threads_back():
    with threadpool_limits(2):
        raised = threads()
    with ThreadPoolExecutor(1) as setting:  # a thread that ends keeps no hold on the pools
        limit = setting.submit(threadpool_limits, 2).result()
    first, second = one_thread_pool(), one_thread_pool()
    try:
        with ThreadPoolExecutor(1) as early, ThreadPoolExecutor(1) as late:
            early.submit(first.__enter__).result()
            late.submit(second.__enter__).result()
            early.submit(first.__exit__, None, None, None).result()
            assert sum(count > 1 for count in threads()) <= 1
            late.submit(second.__exit__, None, None, None).result()
            assert threads() == raised
    finally:
        with limit:  # leaving the block restores the counts
            pass
