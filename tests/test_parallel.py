from threading import Barrier, current_thread

import pytest

from cubetable.errors import Stopped
from cubetable.parallel import blocks, share_out


@pytest.mark.parametrize("threads", [1, 3])
def test_each_item_is_done_once(threads):
    done = []
    share_out(lambda block, _: done.extend(range(block.start, block.stop)), blocks(1000, 7), threads)
    assert sorted(done) == list(range(1000))


def test_the_earliest_error_wins_though_it_comes_last():
    begun, both = [], Barrier(2)

    def work(item, stop):
        begun.append(item)
        both.wait(30)
        if item == 0:
            assert stop.wait(30)
        raise KeyError(item)

    with pytest.raises(KeyError, match="0"):
        share_out(work, range(100), 2)
    assert sorted(begun) == [0, 1]


def test_work_that_an_error_stopped_does_not_hide_that_error():
    def work(item, stop):
        if item == 0:
            assert stop.wait(30)
            raise Stopped
        raise KeyError(item)

    with pytest.raises(KeyError):
        share_out(work, range(2), 2)


@pytest.mark.parametrize("threads", [1, 3])
def test_progress_comes_in_the_callers_thread_and_ends_at_one(threads):
    told = []
    share_out(lambda item, _: None, range(10), threads, lambda share: told.append((current_thread(), share)))
    assert {thread for thread, _ in told} == {current_thread()} and told[-1][1] == 1
