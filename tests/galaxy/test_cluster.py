"""Surveys on real Dask worker processes, which listen only on this machine."""

import json
import logging
import os

import pytest

import gravitate as gv
from gravitate.cli.main import execute

distributed = pytest.importorskip("distributed")
psutil = pytest.importorskip("psutil")  # Dask needs it too.


@pytest.fixture(scope="module")
def client():
    gv.survey([0], 1)  # The workers then find the kernels compiled.
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            processes=True,
            host="127.0.0.1",
            dashboard_address=None,
            # Even with no dashboard Dask serves some pages, by default to the whole network.
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
            worker_dashboard_address="127.0.0.1:0",
            silence_logs=logging.CRITICAL,
        ) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


def test_a_cluster_started_as_the_manual_says_listens_only_on_this_machine(client):
    me = psutil.Process()
    sockets = [each for process in [me, *me.children()] for each in process.net_connections()]
    assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}


def test_a_worker_that_ends_in_mid_run_loses_and_doubles_nothing(client, make, tmp_path):
    given, path, seen = [*range(40), make.fall(5), "Vega"], tmp_path / "out.jsonl", []
    workers = client.run(os.getpid)

    def end_a_worker(outcome):
        seen.append(outcome.index)
        if len(seen) == 4:
            address = next(address for address, tasks in client.processing().items() if tasks)
            os.kill(workers.pop(address), 9)

    outcomes = gv.survey(given, 10 * gv.YEAR, client=client, out=path, progress=end_a_worker)
    assert len(workers) == 1
    assert outcomes == gv.survey(given, 10 * gv.YEAR)
    written = [json.loads(line)["index"] for line in path.read_text().splitlines()[1:]]
    assert sorted(written) == sorted(seen) == list(range(len(given)))


def test_the_command_prints_the_same_on_a_scheduler(client, capsys):
    arguments = ["survey", "--count", "5", "--for", "1y", "--json"]
    assert execute([*arguments, "--scheduler", client.scheduler.address]) == 0
    on_dask = capsys.readouterr().out
    assert execute(arguments) == 0
    assert capsys.readouterr().out == on_dask


def test_a_survey_whose_client_closes_fails_and_keeps_its_results(client, tmp_path):
    path = tmp_path / "out.jsonl"
    with (
        distributed.Client(client.scheduler.address, set_as_default=False) as own,
        pytest.raises(ConnectionError, match="cluster"),
    ):
        gv.survey(range(300), gv.YEAR, client=own, out=path, progress=lambda _: own.close())
    assert 1 < len(path.read_text().splitlines()) < 300
