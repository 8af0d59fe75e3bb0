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
