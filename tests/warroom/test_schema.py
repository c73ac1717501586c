from django.core.management import call_command


def test_the_openapi_schema_is_valid_and_has_no_warnings(db, tmp_path):
    schema = tmp_path / "schema.yaml"
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", schema)
    assert "/api/v1/me/" in schema.read_text(encoding="utf-8")


def test_the_docs_page_loads_nothing_from_another_site(client, db):
    page = client.get("/api/v1/docs/")
    assert "/static/drf_spectacular_sidecar/" in page.text
    assert "://" not in page.text
