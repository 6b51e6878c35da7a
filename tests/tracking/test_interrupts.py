import signal
from types import SimpleNamespace

import pytest

from aridcast.tracking.interrupts import WholeCalls


def test_an_interrupt_comes_after_the_call_that_it_arrived_in():
    ended = []

    def write():
        signal.raise_signal(signal.SIGTERM)
        ended.append(True)

    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            WholeCalls(SimpleNamespace(write=write)).write()
    finally:
        signal.signal(signal.SIGTERM, before)
    assert ended
