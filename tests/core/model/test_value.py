import pytest

from core.model.records import Triple


def test_a_misspelled_field_does_not_stand_in_for_a_missing_one():
    with pytest.raises(TypeError, match="takes exactly: subject, relation, object"):
        Triple("api", "port", objet="80")
