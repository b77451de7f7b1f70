# Ollama in a virtual machine that sees no file of the host, and forwards one port to
# 127.0.0.1:11434. Models run on the CPU. If that port is taken, change hostPort and OLLAMA_HOST.
# models.md has the commands. The first start downloads Ubuntu and runs Ollama's installer, and
# "limactl delete ollama" removes the machine and its models.
minimumLimaVersion: 2.0.0

# The image alone: Lima's whole templates also mount the home folder.
base:
  - template:_images/ubuntu-24.04
mounts: []

cpus: 4
memory: 8GiB
disk: 40GiB

containerd:
  system: false
  user: false

portForwards:
  - guestIP: 127.0.0.1
    guestPort: 11434
    hostIP: 127.0.0.1
    hostPort: 11434
    proto: tcp
  # Without this rule, Lima forwards every other port too.
  - guestIP: 0.0.0.0
    guestIPMustBeZero: false
    guestPortRange: [1, 65535]
    proto: any
    ignore: true

provision:
  # Lima runs this at every start. The installer sets up a service on the guest's loopback.
  - mode: system
    script: |
      #!/bin/bash
      set -euo pipefail
      if [ ! -f /etc/systemd/system/ollama.service ]; then
        apt-get update
        DEBIAN_FRONTEND=noninteractive apt-get install -y curl zstd
        curl -fsSL https://ollama.com/install.sh | sh
      fi
      systemctl enable --now ollama

probes:
  - description: Ollama to answer
    script: |
      #!/bin/bash
      curl -fsS --retry 60 --retry-delay 5 --retry-connrefused http://127.0.0.1:11434/api/version
    hint: Read /var/log/cloud-init-output.log and "journalctl -u ollama" in the guest.
