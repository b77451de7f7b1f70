from core.model.drafts import Draft
from core.recall.search import findings
from core.recall.search.answers import Query


def test_a_stale_record_ranks_below_a_fresh_one_that_matches_about_as_well(memory, project):
    (project / "tax.py").write_text("RATE = 1\n", encoding="utf-8")
    cited = memory.write(Draft("Invoice rounding is upward", anchors=("tax.py",))).entry.id
    other = memory.write(Draft("Invoice rounding was agreed with the finance team")).entry.id

    def found(k):
        return [
            hit.entry.id for hit in findings.search(memory.ws, Query("invoice rounding", k)).hits
        ]

    assert found(2) == [cited, other]
    (project / "tax.py").write_text("RATE = 2\n", encoding="utf-8")
    assert (found(2), found(1)) == ([other, cited], [other])
