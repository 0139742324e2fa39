from threading import Barrier

import pytest

from cubetable.api.sharing import blocks, share_out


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
