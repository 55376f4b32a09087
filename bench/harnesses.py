#!/usr/bin/env python3
"""Times each harness's reader against Claude Code's, and prints the table of docs/performance.md.

    bench/harnesses.py [--generator PROGRAM] [--scratch FOLDER] [--reader PROGRAM]
"""

from __future__ import annotations

import argparse
import json
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import harness_logs as logs

ROOT = Path(__file__).resolve().parent.parent
WRITERS = {"Codex": logs.codex, "OpenCode": logs.opencode, "Gemini CLI": logs.gemini, "OpenTelemetry": logs.otlp}
# Megabytes, and whether they are one session.
SHAPES = [(20, False), (200, False), (20, True), (200, True)]
READS, RUNS = 12, 5


def megabytes(home: Path) -> float:
    return sum(file.stat().st_size for file in home.rglob("*") if file.suffix in (".jsonl", ".db")) / 1e6


def generate(name: str, home: Path, size: int, is_one_session: bool, generator: Path) -> int:
    """Returns how many delegations it wrote."""
    if name not in WRITERS:
        command = [sys.executable, str(generator), str(home), str(size), "1", *["--one-session"] * is_one_session]
        return int(json.loads(subprocess.run(command, check=True, capture_output=True).stdout)["delegations"])
    with tempfile.TemporaryDirectory() as sample:
        WRITERS[name](Path(sample), logs.session(20 if is_one_session else 4, READS))
        samples = size / megabytes(Path(sample))
    sessions = [round(20 * samples)] if is_one_session else [4] * round(samples)
    for children in sessions:
        WRITERS[name](home, logs.session(children, READS))
    return sum(sessions)


def cpu_seconds(reader: Path, home: Path, delegations: int) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    found = int(subprocess.run([reader, home], check=True, capture_output=True, env={}).stdout)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if found != delegations:
        sys.exit(f"{home}: read {found} delegations of {delegations}")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--generator", type=Path, default=ROOT / "bench/history.py")
    parser.add_argument("--scratch", type=Path, default=Path(tempfile.gettempdir()) / "told-bench")
    parser.add_argument("--reader", type=Path)
    options = parser.parse_args()
    if not options.reader:
        subprocess.run(["cargo", "build", "--release", "--package", "told-sources", "--example", "read"], cwd=ROOT, check=True)
    reader = options.reader or ROOT / "target/release/examples/read"
    options.scratch.mkdir(parents=True, exist_ok=True)

    names = ["Claude Code", *WRITERS]
    cells: dict[str, list[str]] = {name: [] for name in names}
    for size, is_one_session in SHAPES:
        inputs = {}
        for name in names:
            home = options.scratch / f"reader-{name.replace(' ', '')}-{size}{'-one' * is_one_session}"
            total = home.with_suffix(".count")
            if not total.exists():
                total.write_text(str(generate(name, home, size, is_one_session, options.generator)))
            inputs[name] = (home, int(total.read_text()))
        # In turns, so that a busy moment on the machine costs them all alike.
        rounds = [{name: cpu_seconds(reader, *inputs[name]) for name in names} for _ in range(RUNS)]
        cost = {name: 1000 * statistics.median(run[name] for run in rounds) / megabytes(inputs[name][0]) for name in names}
        for name in names:
            cells[name].append(f"{cost[name]:.1f} ({cost[name] / cost[names[0]]:.1f}×)")

    headings = [f"{size} MB, {'one session' if is_one_session else 'many sessions'}" for size, is_one_session in SHAPES]
    print("CPU milliseconds per megabyte to find and read the logs, and the ratio to Claude Code's\n")
    for row in [["reader", *headings], ["---"] * (1 + len(SHAPES)), *([name, *cells[name]] for name in names)]:
        print(f"| {' | '.join(row)} |")


if __name__ == "__main__":
    main()
