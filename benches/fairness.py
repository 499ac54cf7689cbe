#!/usr/bin/env python3
"""Times one viewer's edits while others do the heaviest things allowed, and then how soon SIGTERM ends the server.

    benches/fairness.py target/release/halfblock [CASE...]

Each case gets a fresh server of a generated world, on loopback. Needs Linux and OpenSSH's client. Prints one JSON
object a case. The `idle` case is the baseline for the others.
"""

import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from ssh_figures import ESCAPE, Client, play, report, usage

SECONDS = 15
SIZE = "80x16"


@dataclass
class Case:
    lines: list[str]
    guests: int = 0
    """How many guests give the lines. With none, one editor does."""


CUBE = "20 150 20 119 249 119"
CASES = {
    "idle": Case([]),
    "expect": Case([f"expect no 0 0 {z}000 65000 0 {z}000 sponge" for z in range(1, 9)], guests=1),
    "find": Case(["tp 0 3000 0", "find air with nothing"], guests=8),
    "fill": Case([f"fill {CUBE} stone", "undo"] * 20),
    "strip": Case([f"fill 0 200 {z}000 65000 200 {z}000 glass" for z in range(1, 9)]),
    "stack": Case(["setblock 20 200 20 stone", "stack 20 200 20 20 200 1019 1000 east", "undo"] * 10),
    "sand": Case([f"fill {CUBE} sand"]),
    "water": Case([f"fill {CUBE} water"]),
    "tnt": Case(["fill 20 150 20 59 189 59 tnt", "setblock 19 150 20 redstone_block"]),
    "dust": Case(
        ["fill 0 199 8 63 199 71 stone", "fill 0 200 8 63 200 71 redstone_wire"]
        + ["fill 0 201 8 63 201 71 redstone_block", "fill 0 201 8 63 201 71 air"] * 20
    ),
    "rewind": Case(["fill 20 150 20 83 150 83 water", "tick step 200"] + ["tick back 49", "tick step 49"] * 20),
    "sprint": Case(["tick sprint 2400000"]),
}


def answer_ms(client: Client, others: list[Client], block: str) -> float:
    """From sending the line to having its answer on the screen."""
    client.type(b"\x1b")
    play([client, *others], 0.25)
    client.kept, answer = bytearray(), re.compile(rb"to +" + block.encode())
    client.type(f":setblock 0 250 0 {block}\r".encode())
    began = time.monotonic()
    while not answer.search(ESCAPE.sub(b" ", client.kept)) and time.monotonic() - began < 4 * SECONDS:
        play([client, *others], 0.002)
    return 1000 * (time.monotonic() - began)


def measure(program: str, case: Case, home: Path) -> dict[str, object]:
    key = home / "key"
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
    command = [program, "serve", "--seed", "42", "--json", "--guests", "--view-distance", "32"]
    command += ["--listen", "127.0.0.1:0", "--authorized-keys", f"{key}.pub"]
    variables = os.environ | {"HOME": str(home), "XDG_DATA_HOME": f"{home}/data", "XDG_CACHE_HOME": f"{home}/cache"}
    with ExitStack() as stack:
        server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=variables)
        stack.callback(server.kill)
        assert server.stdout
        options = [f"UserKnownHostsFile={home}/hosts", "StrictHostKeyChecking=accept-new", "IdentitiesOnly=yes"]
        options += ["IdentityAgent=none", "BatchMode=yes", f"Port={json.loads(server.stdout.readline())['port']}"]
        ssh = ["ssh", "-F", os.devnull, *(f"-o{option}" for option in options)]
        editor, guest = [*ssh, "-i", str(key), "127.0.0.1"], [*ssh, "guest@127.0.0.1"]
        clients = []
        for login in [editor, *([guest] * case.guests or [editor])]:
            clients.append(stack.enter_context(Client(login, SIZE)))
            while not clients[-1].frames:
                play(clients, 0.1)
        timed, *busy = clients
        play(clients, 4)
        for line in case.lines:
            for client in busy:
                client.type(f":{line}\r".encode())
            play(clients, 0.3 if line.startswith("tp") else 0)
        times: list[float] = []
        end = time.monotonic() + SECONDS
        while time.monotonic() < end:
            times.append(answer_ms(timed, busy, ("stone", "glass")[len(times) % 2]))
        peak, began = usage(server.pid)["peak_rss_mb"], time.monotonic()
        server.terminate()
        status = server.wait()
        return {
            "median_ms": round(statistics.median(times)),
            "slowest_ms": round(max(times)),
            "edits": len(times),
            "peak_rss_mb": peak,
            "sigterm_s": round(time.monotonic() - began, 2),
            "status": status,
        }


def main() -> None:
    for name in sys.argv[2:] or CASES:
        with tempfile.TemporaryDirectory() as home:
            report(name, **measure(sys.argv[1], CASES[name], Path(home)))


if __name__ == "__main__":
    main()
