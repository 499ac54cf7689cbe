#!/usr/bin/env python3
"""Take the figures of slow links and the server in docs/ssh.md, in one run, on a quiet machine.

    cargo build --release && benches/ssh_figures.py [links] [rest] [serve] [load]

links: frames and latency over three simulated links, beside termcraft-3d if it is installed.
rest:  how soon the picture is exact once the camera stops, and what a still screen costs.
serve: frames and latency through the built-in server, with a stock OpenSSH client at 1 Mbit/s.
load:  the built-in server with many OpenSSH clients on loopback.

Needs Linux, OpenSSH's client, and the samples and `slowlink` of the shared folder. Prints one JSON object a figure.
"""

import argparse
import fcntl
import json
import os
import pty
import queue
import re
import select
import shutil
import signal
import socket
import statistics
import struct
import subprocess
import tempfile
import termios
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Self

ROOT = Path(__file__).resolve().parent.parent
LINKS = [(10_000, 20, "200x50"), (1000, 50, "200x50"), (256, 150, "80x24")]
FRAME_END, QUERY, ANSWER, TURN = b"\x1b[?2026l", b"\x1b[6n", b"\x1b[1;1R", b"\x1b[D"
ESCAPE = re.compile(rb"\x1b\[[0-?]*[ -/]*[@-~]")
KEY_REPEAT_S = 1 / 30
WARMUP_S = 8
TYPING = ["--seconds", "20", "--echo", ":"]
PACKET_BYTES = 1400
VIEWERS, CHURN = 16, 200


def report(figure: str, **values: object) -> None:
    print(json.dumps({"figure": figure, **values}), flush=True)


class Client:
    """A program in a pseudo-terminal, at the far end of a link, with a terminal that answers its queries."""

    def __init__(self, command: list[str], size: str, kbit: float = 1e9, rtt_ms: float = 0) -> None:
        columns, rows = map(int, size.split("x"))
        self.pid, self.fd = pty.fork()
        if self.pid == 0:
            fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))
            os.execvpe(command[0], command, os.environ | {"TERM": "xterm-256color", "COLORTERM": "truecolor"})
        self.bytes_per_s, self.one_way_s = kbit * 125, rtt_ms / 2000
        self.down: deque[tuple[float, bytes]] = deque()
        self.up: deque[tuple[float, bytes]] = deque()
        self.free_at = self.last_arrival = 0.0
        self.frames = self.received = 0
        self.tail = b""
        self.answers = {QUERY: ANSWER}
        self.kept: bytearray | None = None

    def type(self, keys: bytes) -> None:
        self.up.append((time.monotonic() + self.one_way_s, keys))

    def read(self, now: float) -> None:
        data = os.read(self.fd, 1 << 16)
        self.free_at = max(self.free_at, now) + len(data) / self.bytes_per_s
        self.down.append((self.free_at + self.one_way_s, data))

    def arrive(self, at: float, data: bytes) -> None:
        self.last_arrival = at
        self.received += len(data)
        self.frames += (self.tail[1 - len(FRAME_END) :] + data).count(FRAME_END)
        seen = self.tail + data
        for query in re.finditer(b"|".join(map(re.escape, self.answers)), seen):
            if query.end() > len(self.tail):
                self.type(self.answers[query[0]])
        self.tail = seen[-16:]
        if self.kept is not None:
            self.kept += data

    def deliver(self, now: float) -> None:
        while self.down and self.down[0][0] <= now:
            self.arrive(*self.down.popleft())
        while self.up and self.up[0][0] <= now:
            os.write(self.fd, self.up.popleft()[1])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        os.kill(self.pid, signal.SIGKILL)
        os.waitpid(self.pid, 0)
        os.close(self.fd)


def play(clients: list[Client], seconds: float, held: bytes = b"", holders: list[Client] | None = None) -> None:
    """Let the clients run, with their counts starting from zero. All hold the key, unless `holders` says who does."""
    by_fd = {client.fd: client for client in clients}
    for client in clients:
        client.frames = client.received = 0
    next_key = time.monotonic()
    end = next_key + seconds
    while (now := time.monotonic()) < end:
        if held and now >= next_key:
            next_key = now + KEY_REPEAT_S
            for client in holders or clients:
                client.type(held)
        for fd in select.select(list(by_fd), [], [], 0.002)[0]:
            by_fd[fd].read(time.monotonic())
        for client in clients:
            client.deliver(time.monotonic())


def turning(args: argparse.Namespace, *words: str) -> dict[str, object]:
    command = [str(args.shared / "tools/slowlink"), "--hold", "left", "--warmup", str(WARMUP_S), *words]
    figures: dict[str, object] = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return figures


def links(args: argparse.Namespace) -> None:
    for kbit, rtt_ms, size in LINKS:
        link = ["--kbit", str(kbit), "--rtt", str(rtt_ms), "--size", size]
        name = f"{kbit} kbit/s, {rtt_ms} ms, {size}"
        report(f"turning, {name}", **turning(args, *link, "--", args.program, args.world))
        report(f"typing, {name}", **turning(args, *link, *TYPING, "--", args.program, args.world))
        if peer := shutil.which("termcraft"):
            command = ["--frame-end", "?25l", "--", peer, "--solo", "--seed", "42"]
            report(f"termcraft-3d, {name}", **turning(args, *link, *command))


def rest(args: argparse.Namespace) -> None:
    with Client([args.program, args.world], "200x50", kbit=1000, rtt_ms=50) as client:
        play([client], WARMUP_S)
        times = []
        for _ in range(5):
            play([client], 1.3, TURN)
            stopped = time.monotonic()
            play([client], 6)
            times.append(round(client.last_arrival - stopped, 2))
        report("from the last key to the exact picture, 1000 kbit/s, 50 ms, 200x50", seconds=times)
        play([client], 10)
        report("still and frozen", bytes_in_10_s=client.received)


def usage(pid: int) -> dict[str, int]:
    status = Path(f"/proc/{pid}/status").read_text()
    field = {name: int(value) for name, value in re.findall(r"(\w+):\s+(\d+)", status)}
    return {"rss_mb": field["VmRSS"] // 1024, "peak_rss_mb": field["VmHWM"] // 1024, "threads": field["Threads"]}


@contextmanager
def server(args: argparse.Namespace, home: Path) -> Iterator[tuple[int, int, list[str]]]:
    """The server's process id, its port, and the command that connects to it."""
    key = Path(tempfile.mkdtemp(dir=home)) / "key"
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
    command = [args.program, "serve", args.world, "--json", "--listen", "127.0.0.1:0"]
    command += ["--authorized-keys", f"{key}.pub"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.stdout
        try:
            port = json.loads(process.stdout.readline())["port"]
            options = [f"UserKnownHostsFile={home}/hosts", "StrictHostKeyChecking=accept-new", "IdentitiesOnly=yes"]
            options += ["IdentityAgent=none", "BatchMode=yes", "SendEnv=COLORTERM"]
            ssh = ["ssh", "-F", os.devnull, *(f"-o{option}" for option in options), "-i", str(key), "-p", str(port)]
            yield process.pid, port, [*ssh, "127.0.0.1"]
        finally:
            process.terminate()


def carry(source: socket.socket, target: socket.socket, kbit: float, rtt_ms: float) -> None:
    """Start passing bytes on, at the rate and with the delay of one direction of a link."""
    packets: queue.SimpleQueue[tuple[float, bytes]] = queue.SimpleQueue()

    def receive() -> None:
        free_at = 0.0
        with suppress(OSError):
            while packet := source.recv(PACKET_BYTES):
                free_at = max(free_at, time.monotonic()) + len(packet) / (kbit * 125)
                packets.put((free_at + rtt_ms / 2000, packet))
        packets.put((0, b""))

    def send() -> None:
        with target, suppress(OSError):
            for due, packet in iter(packets.get, (0, b"")):
                time.sleep(max(0, due - time.monotonic()))
                target.sendall(packet)

    target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    for job in (receive, send):
        threading.Thread(target=job, daemon=True).start()


def relay(port: int, kbit: float, rtt_ms: float) -> int:
    """A port that leads one connection to `port` over a link. It carries the bytes as SSH has compressed them."""
    listener = socket.create_server(("127.0.0.1", 0))

    def accept() -> None:
        with listener:
            near, far = listener.accept()[0], socket.create_connection(("127.0.0.1", port))
        carry(near, far, kbit, rtt_ms)
        carry(far, near, kbit, rtt_ms)

    threading.Thread(target=accept, daemon=True).start()
    return int(listener.getsockname()[1])


def serve(args: argparse.Namespace) -> None:
    with server(args, args.home) as (_, port, ssh):
        for name, flags in {"turning": [], "typing": TYPING}.items():
            client = [str(relay(port, 1000, 50)) if word == str(port) else word for word in ssh]
            report(f"{name} through serve, 1000 kbit/s, 50 ms, 200x50", **turning(args, *flags, "--", *client))


def console(client: Client, line: str, others: list[Client]) -> str:
    """Run a console command, and give the text of the screen after it."""
    client.type(f":{line}\r".encode())
    play([client, *others], 1)
    client.kept = bytearray()
    client.type(b"\x0c")
    play([client, *others], 1)
    text, client.kept = ESCAPE.sub(b" ", client.kept).decode(errors="replace"), None
    return text


def cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def frame_rates(clients: list[Client], pid: int, seconds: float = 20) -> dict[str, float]:
    cpu_before = cpu_seconds(pid)
    play(clients, seconds, TURN)
    frames = [client.frames for client in clients]
    return {
        "least_frames_per_s": round(min(frames) / seconds, 1),
        "median_frames_per_s": round(statistics.median(frames) / seconds, 1),
        "server_cpu_ms_per_frame": round(1000 * (cpu_seconds(pid) - cpu_before) / max(1, sum(frames)), 1),
    }


def tick(client: Client, others: list[Client]) -> tuple[float, int]:
    """The time of asking, and the world's tick."""
    asked = time.monotonic()
    found = re.search(r"tick +(\d+),", console(client, "tick query", others))
    assert found, "the console did not give the tick"
    return asked, int(found[1])


def churn(port: int, ssh: list[str]) -> None:
    for _ in range(CHURN):
        socket.create_connection(("127.0.0.1", port)).close()
        with Client(ssh, "120x40") as client:
            deadline = time.monotonic() + 10
            while not client.frames and time.monotonic() < deadline:
                play([client], 0.02)


def load(args: argparse.Namespace) -> None:
    with server(args, args.home) as (pid, port, ssh):
        with ExitStack() as stack:
            first, *others = clients = [stack.enter_context(Client(ssh, "120x40")) for _ in range(VIEWERS)]
            play(clients, WARMUP_S)
            console(first, "tick unfreeze", others)
            for client in clients:
                client.type(b"r")  # keep going forward, so that with the turn key each walks in a circle
            play(clients, WARMUP_S, TURN)
            began, first_tick = tick(first, others)
            rates = frame_rates(clients, pid)
            ended, last_tick = tick(first, others)
            ticks_per_s = round((last_tick - first_tick) / (ended - began), 1)
            report(f"{VIEWERS} moving viewers at 120x40", **rates, ticks_per_s=ticks_per_s, **usage(pid))
            report("the same while one has stopped reading", **frame_rates(others, pid), **usage(pid))
        time.sleep(5)
        report(f"before {CHURN} logins and {CHURN} bare connections", **usage(pid))
        # The allocator keeps what the most viewers at once have needed, so a leak shows in the second round.
        for name in ("after them", "after as many again"):
            churn(port, ssh)
            time.sleep(5)
            report(name, **usage(pid))


Part = Callable[[argparse.Namespace], None]


def parser_for(description: str | None, parts: dict[str, Part]) -> argparse.ArgumentParser:
    """The arguments that every script of several parts takes. `args.parts` holds the chosen functions."""

    def part(name: str) -> Part:
        if name not in parts:
            raise argparse.ArgumentTypeError(f"no such part: {name}")
        return parts[name]

    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    names = f"{', '.join(parts)}; all by default"
    parser.add_argument("parts", nargs="*", type=part, default=list(parts.values()), help=names)
    parser.add_argument("--program", default=str(ROOT / "target/release/halfblock"))
    return parser


def main() -> None:
    parser = parser_for(__doc__, {"links": links, "rest": rest, "serve": serve, "load": load})
    parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared")
    parser.add_argument("--world", help="the v1.19 sample by default")
    args = parser.parse_args()
    args.world = args.world or str(args.shared / "samples/worlds/v1.19")
    with tempfile.TemporaryDirectory() as home:
        args.home = Path(home)
        os.environ.update(HOME=home, XDG_DATA_HOME=f"{home}/data", XDG_CACHE_HOME=f"{home}/cache")
        for part in args.parts:
            part(args)


if __name__ == "__main__":
    main()
