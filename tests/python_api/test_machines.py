"""Sweeps and searches on workers that cannot see the caller's files."""

import multiprocessing
import os
import shutil
import signal
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import fleetsim
import pytest

from .conftest import BUDGET, WEEK

GRID = {BUDGET: [1, 2, 3, 4], "world.drain": ["1m", "5m", "9m"]}


@pytest.fixture
def site():
    """A scenario, a folder of records and a chain of policies, all by relative paths."""
    Path("site/logs").mkdir(parents=True)
    shutil.copy(WEEK, "site/logs")
    Path("site/base.yaml").write_text("version: 1\nextends: fleethealth\n")
    Path("site/ours.yaml").write_text("version: 1\nextends: base.yaml\ncooldown: 1m\n")
    Path("site/week.yaml").write_text(
        "version: 1\npolicy: ours.yaml\nfleet: [{nodes: 'gpu-[01-32]'}]\ntraces: [logs]\n"
        "duration: 9d\nrandom_faults: [{kind: off_bus, per_1000_node_days: 50, cured_by: reboot}]\n"
    )
    return "site/week.yaml"


class Pool(ProcessPoolExecutor):
    """Its workers live in another folder. It counts the tasks that carry the inputs."""

    def __init__(self):
        super().__init__(2, multiprocessing.get_context("spawn"), os.chdir, ("/",))
        self.parcels = 0

    def submit(self, function, *arguments):
        self.parcels += any(isinstance(each, bytes) for each in arguments)
        return super().submit(function, *arguments)


@pytest.fixture(scope="module")
def pool():
    with Pool() as executor:
        yield executor


def test_a_pool_gives_the_local_table_and_is_not_sent_the_inputs_with_each_task(site, pool):
    before = pool.parcels
    local = fleetsim.sweep(site, GRID, seeds=10)
    remote = fleetsim.sweep(site, GRID, seeds=10, executor=pool)
    assert (remote.csv(), remote.html()) == (local.csv(), local.html())
    assert 1 <= pool.parcels - before <= 10  # Once each, unless the other takes a worker's parcel.


def test_the_files_of_every_value_are_sent(site, pool):
    for number in range(15):
        shutil.copy(WEEK, f"{number}.jsonl")
    grid = {"traces.0": [f"{number}.jsonl" for number in range(15)]}
    assert fleetsim.sweep(site, grid, executor=pool).csv() == fleetsim.sweep(site, grid).csv()


def test_a_search_in_parts_is_the_whole_search(site, pool):
    options = {"policy": "site/ours.yaml", "seeds": 1100, "seed": 5}
    local = fleetsim.explore(**options)
    assert local.summary["found"]
    assert fleetsim.explore(**options, executor=pool).summary == local.summary


def test_a_search_on_threads_keeps_its_time_limit():
    with ThreadPoolExecutor(1) as threads:
        found = fleetsim.explore(time_limit="1ms", executor=threads)
    assert 1 < found.summary["storms"] < 100_000


def test_a_workers_error_keeps_its_kind(site, pool):
    grid = {"world.drain": [*(f"{n}m" for n in range(13)), "1%%m", "99m"]}
    with pytest.raises(fleetsim.InputError, match="1%%m") as caught:
        fleetsim.sweep(site, grid, executor=pool)
    assert caught.value.__cause__ is not None  # The worker's traceback.


def test_a_batch_whose_answer_is_lost_is_played_again(site):
    class Forgetful(ThreadPoolExecutor):
        calls = 0

        def submit(self, *arguments):
            self.calls += 1
            return super().submit(int, "lost") if self.calls == 1 else super().submit(*arguments)

    with Forgetful(1) as threads:
        remote = fleetsim.sweep(site, GRID, seeds=2, executor=threads)
    assert threads.calls > 1
    assert remote.csv() == fleetsim.sweep(site, GRID, seeds=2).csv()


def test_dask_gives_the_local_table_though_a_worker_is_killed(site, tmp_path):
    from distributed import Client, LocalCluster

    local = fleetsim.sweep(site, GRID, seeds=20)
    settings = {"n_workers": 2, "threads_per_worker": 1, "local_directory": str(tmp_path / "dask")}
    with (
        LocalCluster(host="127.0.0.1", dashboard_address="127.0.0.1:0", **settings) as cluster,
        Client(cluster) as client,
    ):
        client.run(os.chdir, "/")
        workers = client.run(os.getpid)
        killed = []

        def kill_one(done, total):
            if not killed:
                shutil.rmtree("site")  # The worker that replaces it starts in this folder.
                busy = client.processing()
                victim = max(workers, key=lambda address: len(busy[address]))
                os.kill(workers[victim], signal.SIGKILL)
                killed.append((victim, len(busy[victim])))

        client.run(slow_down)
        remote = fleetsim.sweep(site, GRID, seeds=20, executor=client, progress=kill_one)
        [(victim, tasks_lost)] = killed
        assert tasks_lost > 0
        assert victim not in client.scheduler_info()["workers"]
        assert remote.table.equals(local.table)

        options = {"policy": "fleethealth", "seeds": 520}
        found = fleetsim.explore(**options, executor=client)
        assert found.summary == fleetsim.explore(**options).summary


def slow_down():
    """So that the sweep cannot be over before the kill."""
    from fleetsim._session import Session

    call = Session.call
    Session.call = lambda *given, **named: time.sleep(0.01) or call(*given, **named)
