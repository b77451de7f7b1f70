import pytest

from core.model.errors import BadInput
from core.share import enabling


def enable(dev, **options):
    with dev.open() as memory:
        return enabling.enable(memory.project, **options)


def test_enabling_keeps_the_teams_other_settings_and_comments(dev):
    path = dev.put("config.toml", "\ufeff# Ours\nbudget = 900\n")
    assert enable(dev).changed
    assert path.read_text(encoding="utf-8") == "# Ours\nbudget = 900\nshare = true\n"
    assert not enable(dev).changed


def test_a_dry_run_writes_nothing(dev):
    assert enable(dev, dry_run=True).changed
    assert not (dev.root / ".backstory").exists()


def test_invalid_settings_are_left_untouched(dev):
    path = dev.put("config.toml", "budget = = 1\n")
    with pytest.raises(BadInput, match="not valid TOML"):
        enable(dev)
    assert path.read_bytes() == b"budget = = 1\n"
