import pytest

from tests.web.helpers import label_counts
from wixkb import WixkbError
from wixkb.web.access import check_exposure


def test_other_sites_can_neither_read_nor_change(taught):
    port = taught.base_url.port
    for headers in [
        {"Origin": "http://other.example"},
        {"Origin": "null"},
        {"Origin": f"http://127.0.0.1:{port + 1}"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Host": f"other.example:{port}", "Origin": f"http://other.example:{port}"},
        {"Host": "localhost.other.example"},
    ]:
        assert taught.post("api/forget?label=star", headers=headers).status_code == 403
        assert taught.get("api/info", headers=headers).status_code == 403
        assert taught.get("sparql?query=ASK{}", headers=headers).status_code == 403
    assert taught.get("api/forget?label=star").status_code == 405
    assert label_counts(taught)["star"] == 3


def test_the_page_may_be_linked_to_but_not_framed(empty):
    page = empty.get("", headers={"Sec-Fetch-Site": "cross-site", "Host": "localhost:1"})
    assert page.status_code == 200
    assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]


def test_a_token_guards_everything_but_the_page(start):
    client = start("s3cret")
    for path in ("api/info", "api/export", "sparql?query=ASK{}"):
        assert client.get(path).status_code == 401
        assert client.get(path, headers={"Authorization": "Bearer s3cre"}).status_code == 401
        assert client.get(path, headers={"Authorization": "Basic ?a"}).status_code == 401
    assert client.get("api/info", headers={"Authorization": "Bearer s3cret", "Host": "lab.example"}).is_success
    assert client.get("api/info", auth=("anyone", "s3cret")).is_success
    assert client.get("").is_success


@pytest.mark.parametrize(("host", "token"), [("0.0.0.0", None), ("", None), ("lab.example", None), ("::", "")])
def test_listening_widely_requires_a_token(host, token):
    with pytest.raises(WixkbError, match=r"--(no-)?token"):
        check_exposure(host, token)
    check_exposure(host, "s3cret")


def test_an_allowed_site_may_send_sparql_with_the_token_and_nothing_else(start):
    client, site = start("s3cret", ["https://client.example"]), {"Origin": "https://client.example"}
    asking = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization"}
    token = {"Authorization": "Bearer s3cret"}
    assert client.options("sparql", headers=site | asking).status_code == 200
    answer = client.get("sparql?query=ASK{}", headers=site | token)
    assert (answer.status_code, answer.headers["access-control-allow-origin"]) == (200, site["Origin"])
    assert client.get("sparql?query=ASK{}", headers=site).status_code == 401
    assert client.get("api/export", headers=site | token).status_code == 403
    assert client.get("sparql?query=ASK{}", headers={"Origin": "https://other.example"} | token).status_code == 403
