from concurrent.futures import ThreadPoolExecutor

import numpy as np
from threadpoolctl import threadpool_info, threadpool_limits

from tests.drawings import TWINS, examples
from wixkb import KnowledgeBase
from wixkb.support.threads import single_threaded_blas


def blas_threads():
    return min(each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas")


def test_blas_is_limited_on_any_thread_and_left_as_it_was():
    limited = single_threaded_blas(blas_threads)
    with threadpool_limits(2, "blas"):
        assert (limited(), blas_threads()) == (1, 2)
    with ThreadPoolExecutor(1) as other:
        assert other.submit(limited).result() == 1


def test_threads_that_share_a_knowledge_base_all_land_and_get_the_same_answers():
    (pictures, labels), kb = examples(TWINS, 2), KnowledgeBase()
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(kb.learn, pictures, labels))
        together = [answer.distribution for (answer,) in threads.map(kb.classify, pictures)]
    assert kb.info()["examples"] == 20
    assert np.allclose(together, [answer.distribution for answer in kb.classify(pictures)])
