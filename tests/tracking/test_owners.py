import subprocess
import sys
import time

from helpers import panel_of, small_record, study

from aridcast.tracking import owners
from aridcast.tracking.runs import Recorder
from aridcast.tracking.store import open_experiment

PANEL = panel_of(small_record())


def test_only_runs_whose_owner_is_gone_are_closed():
    dead = subprocess.Popen([sys.executable, "-c", ""])
    dead.wait()
    here, now = owners.new_owner().split("-")[0], time.time()
    with open_experiment("s", create_for=PANEL) as experiment:
        client = experiment.client

        def running(owner=None, seen=now):
            tags = {owners.OWNER: owner, owners.LAST_SEEN: str(seen)} if owner else {}
            return client.create_run(experiment.id, tags=tags).info.run_id

        with Recorder(experiment, study(), PANEL, {}).step("train") as at_work:
            kept = [at_work.id, running(), running("elsewhere-1-a"), running(f"{here}-1-a")]
            closed = [running(f"{here}-{dead.pid}-a"), running("elsewhere-1-b", seen=now - 3600)]
            closed.append(running(owners.new_owner()))
            owners.close_abandoned(experiment)
            statuses = [client.get_run(run).info.status for run in kept + closed]
    assert statuses == ["RUNNING"] * 4 + ["KILLED"] * 3
