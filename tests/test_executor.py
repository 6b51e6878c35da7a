import os
import sys

import pytest

from aridcast.executor import new_workers


@pytest.mark.parametrize(("level", "native"), [("3", ""), ("0", "from C\n")])
def test_a_worker_shows_python_errors_and_native_ones_only_when_asked(capfd, level, native):
    def write():
        os.write(2, b"from C\n")
        print("from Python", file=sys.stderr)

    with new_workers(1, {"TF_CPP_MIN_LOG_LEVEL": level}) as pool:
        pool.submit(write).result()
    assert capfd.readouterr().err == f"{native}from Python\n"
