"""A real Dask cluster, on loopback, gives the local answers."""

import os
import signal

import numpy as np
import pytest

from tests.drawings import TWINS, examples
from wixkb import KnowledgeBase, knowledge_base
from wixkb.diagrams.samples import circuit
from wixkb.inputs import as_subjects

distributed = pytest.importorskip("distributed")


def test_answers_equal_the_local_ones_although_a_worker_is_killed_midway(monkeypatch):
    monkeypatch.setattr(knowledge_base, "_BATCH", 4)
    lesson, probes = examples(TWINS, 3), as_subjects(examples(TWINS, 8, seed=1, wobble=0.05)[0])
    local = KnowledgeBase()
    local.learn(*lesson, threshold=0.8)
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        distributed.Client(cluster) as client,
        KnowledgeBase(scheduler=cluster.scheduler_address) as remote,
    ):
        remote.learn(*lesson, threshold=0.8)
        answers = []
        for _, answer in remote.answers(probes):
            answers.append(answer)
            if len(answers) == 5:
                busy = client.run(lambda dask_worker: (dask_worker.state.executed_count, os.getpid()))
                assert max(busy.values())[0] > 0
                os.kill(max(busy.values())[1], signal.SIGKILL)
        assert remote.info() == local.info()
        pages = [circuit(seed).boxed() for seed in range(7)]
        remote.learn(pages[:2])
        assert [diagram.wires for diagram, _ in remote.readings(pages)] == [
            remote.read(circuit(k).pixels).wires for k in range(7)
        ]
    expected = np.array([answer.distribution for answer in local.classify(probes)])
    assert np.array([answer.distribution for answer in answers]) == pytest.approx(expected, abs=1e-9)
