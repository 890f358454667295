"""Downloads, from local files only."""

import hashlib

import pytest

CONTENT = b'{"at":1,"node":"a","kind":"off_bus"}\n'


@pytest.fixture
def source(fleetsim):
    path = fleetsim.folder / fleetsim.write("origin/trace.jsonl", CONTENT)
    digest = hashlib.sha256(CONTENT).hexdigest()
    fleetsim.write("c.yaml", f"mine:\n  url: {path.as_uri()}\n  sha256: {digest}\n")
    return path


def fetch(fleetsim, name="mine", status=0):
    return fleetsim("fetch", name, "--catalog", "c.yaml", "--out", "got", status=status)


def kept(fleetsim):
    return {path.name: path.read_bytes() for path in (fleetsim.folder / "got").iterdir()}


def test_a_download_is_checked_and_not_repeated(fleetsim, source):
    assert fetch(fleetsim).stdout == "got/trace.jsonl\n"
    source.unlink()
    fetch(fleetsim)
    assert kept(fleetsim) == {"trace.jsonl": CONTENT}


def test_a_changed_file_is_refused_and_not_kept(fleetsim, source):
    source.write_bytes(b"changed")
    assert hashlib.sha256(b"changed").hexdigest() in fetch(fleetsim, status=2).stderr
    assert kept(fleetsim) == {}


def test_a_failed_download_leaves_nothing(fleetsim, source):
    source.unlink()
    assert "download failed" in fetch(fleetsim, status=2).stderr
    assert kept(fleetsim) == {}


def test_another_file_of_that_name_is_not_replaced(fleetsim, source):
    fleetsim.write("got/trace.jsonl", b"precious")
    fetch(fleetsim, status=2)
    assert kept(fleetsim) == {"trace.jsonl": b"precious"}


def test_bad_names_and_unpinned_entries(fleetsim, source):
    assert "did you mean 'mine'" in fetch(fleetsim, "mien", status=2).stderr
    fleetsim.write("c.yaml", f"mine:\n  url: {source.as_uri()}\n")
    assert "needs a 'sha256'" in fetch(fleetsim, status=2).stderr
    fleetsim.write("c.yaml", "mine:\n  home: the archive\n")
    assert "get it from the archive" in fetch(fleetsim, status=2).stderr


def test_the_built_in_catalog_lists_its_credits(fleetsim):
    listing = fleetsim("fetch").stdout
    assert "fleetsim fetch infinitehbd" in listing
    assert "Shou et al." in listing


def test_the_pinned_hash_is_that_of_the_published_file(root, public_data):
    digest = hashlib.sha256(public_data("infinitehbd/fault_trace.json").read_bytes()).hexdigest()
    assert f"sha256: {digest}" in (root / "traces" / "catalog.yaml").read_text()
