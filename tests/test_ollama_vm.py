"""What can be known of the Lima configuration without Lima."""

import os
import subprocess
from pathlib import Path

import pytest
import yaml

from core.llm.ollama import address

MACHINE = yaml.safe_load((Path(__file__).parents[1] / "docs/ollama.lima.yaml").read_text("utf-8"))


def test_one_port_is_forwarded_and_only_to_the_loopback_address_that_backstory_asks():
    ollama, rest = MACHINE["portForwards"]
    assert (ollama["hostIP"], ollama["hostPort"]) == address(None)[1:3]
    assert rest["ignore"] and (rest["proto"], rest["guestPortRange"]) == ("any", [1, 65535])
    assert (rest["guestIP"], rest["guestIPMustBeZero"]) == ("0.0.0.0", False)
    assert "networks" not in MACHINE


def test_no_folder_of_the_host_is_mounted():
    assert MACHINE["mounts"] == []
    assert all(base.startswith("template:_images/") for base in MACHINE["base"])


@pytest.mark.skipif(os.name == "nt", reason="It needs bash.")
def test_its_scripts_parse():
    for step in MACHINE["provision"] + MACHINE["probes"]:
        assert subprocess.run(["bash", "-n"], input=step["script"].encode()).returncode == 0
