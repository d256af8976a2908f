import samewho


def test_the_skipped_files_are_listed_by_reason_and_as_text(serve, tmp_path):
    (folder := tmp_path / "in").mkdir()
    (folder / "<img src=x>.doc").write_bytes(b"\xd0\xcf\x11\xe0")
    (folder / "rows.jsonl").write_text('{"text": "Thanks"}\n' + "{\n" * 60)
    samewho.resolve(folder, tmp_path / "a.db", jobs=1).close()
    site = serve(tmp_path / "a.db")

    for path in ("/", "/documents"):
        assert '<a href="/skipped">61 files or records were skipped</a>' in site.get(path).text
    first = site.get("/skipped").text
    assert ("&lt;img src=x&gt;.doc" in first, "<img" in first, "line 61" in first) == (True, False, False)
    assert "line 61" in site.get("/skipped", offset=50).text
    filtered = site.get("/skipped", cause="samewho does not read .doc files").text
    assert ("save it as DOCX" in filtered, "rows.jsonl" in filtered) == (True, False)
    listed = site.api("/skipped", limit=1)
    assert (listed["total"], listed["items"][0]["reason"]) == (61, "samewho does not read .doc files; save it as DOCX")


def test_a_store_with_nothing_skipped_says_so(serve, tmp_path):
    samewho.resolve("Thanks", tmp_path / "a.db").close()
    site = serve(tmp_path / "a.db")
    assert "/skipped" not in site.get("/documents").text
    assert "Nothing was skipped" in site.get("/skipped").text
