import socket
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx
import psutil
import pytest

from benchmarks.concurrency import crowd, lost, running_workbench
from tests.web.helpers import RUNAWAY, strokes
from wixkb import WixkbError
from wixkb.web.server import serve


def test_twenty_clients_lose_nothing(kb_path):
    with running_workbench(kb_path) as (address, process):
        record = crowd(address, 2)
    assert record.failures == []
    assert record.seconds.keys() >= {"classify", "learn", "query"}
    assert not lost(kb_path, record)
    assert process.returncode == 0
    assert [file.name for file in kb_path.parent.glob("*.wixkb*")] == [kb_path.name]


def is_query_worker(process):
    try:
        return any("query_worker.py" in word for word in process.cmdline())
    except psutil.NoSuchProcess:  # The index's writer has just finished.
        return False


def test_ctrl_c_waits_for_no_query_or_write_and_leaves_no_process(kb_path, capfd):
    with ThreadPoolExecutor(2) as threads, httpx.Client(trust_env=False, timeout=600) as http:
        with running_workbench(kb_path) as (address, process):
            server = psutil.Process(process.pid)
            blocker = sqlite3.connect(kb_path, isolation_level=None)
            blocker.execute("BEGIN IMMEDIATE")
            write = threads.submit(http.post, f"{address}api/learn", json={"strokes": strokes("cup"), "label": "cup"})
            query = threads.submit(http.get, f"{address}sparql", params={"query": RUNAWAY, "timeout": 600})
            while not any(map(is_query_worker, server.children())):
                assert not query.done()
                time.sleep(0.05)
            children = server.children(recursive=True)
        with closing(blocker):
            assert (process.returncode, write.result().status_code, query.result().status_code) == (0, 503, 503)
    assert [child for child in children if child.is_running()] == []
    assert "Traceback" not in capfd.readouterr().err


def test_a_port_in_use_is_explained_before_anything_is_created(kb_path):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(WixkbError, match=r"in use.*--port"):
        serve(kb_path, "127.0.0.1", taken.getsockname()[1], None, print)
    assert not kb_path.exists()


def test_the_printed_address_has_a_token_without_which_nothing_is_answered(kb_path):
    with running_workbench(kb_path, ()) as (address, _), httpx.Client(trust_env=False) as http:
        start, token = address.split("#token=")
        assert http.get(f"{start}api/info").status_code == 401
        assert http.get(f"{start}api/info", headers={"Authorization": f"Bearer {token}"}).status_code == 200
