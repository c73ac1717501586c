from core.documents import schema_of


def test_a_pair_is_described_by_both_its_parts():
    assert schema_of(tuple[float, float])["items"] == {"type": "number"}
    assert schema_of(tuple[str, int])["items"] == {
        "anyOf": [{"type": "string"}, {"type": "integer"}]
    }
