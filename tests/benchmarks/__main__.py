"""Measure the figures on the Speed page, and save them in docs/reference/speed.json."""

import argparse
import json
import os
import platform
import re
import sys
import traceback
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict
from datetime import date
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks import ROOT
from tests.benchmarks.measuring import rows_of

FIGURES = ROOT / "docs/reference/speed.json"
BENCHMARKS = {  # and the packages whose versions bear on each
    "bandits": ["numpy"],
    "learning": ["numpy", "gymnasium", "gymnax", "jax"],
    "deep": ["numpy", "autograd", "gymnasium", "stable-baselines3", "torch"],
    "solving": ["numpy", "quantecon", "numba", "scipy"],
    "size": ["numpy", "scipy"],
    "files": ["numpy"],
    "marking": ["numpy", "gymnasium"],
    "building": ["mkdocs"],
    "browser_python": ["playwright"],
    "visits": ["playwright"],
    "pages": ["playwright"],
    "playing": ["playwright"],
    "replaying": ["playwright"],
}


def hardware():
    details = Path("/proc/cpuinfo")
    model = details.exists() and re.search(r"model name\s*: (.+)", details.read_text())
    cores = len(os.sched_getaffinity(0)) if details.exists() else os.cpu_count()
    return f"{model[1] if model else platform.machine()}, {cores} cores, {platform.system()}"


def save(name, rows):
    figures = json.loads(FIGURES.read_bytes()) if FIGURES.exists() else {}
    versions = {package: version(package) for package in BENCHMARKS[name]}
    figures[name] = {
        "date": date.today().isoformat(),
        "hardware": hardware(),
        "load": round(os.getloadavg()[0], 1),
        "versions": {"Python": platform.python_version()} | versions,
        "rows": [asdict(row) for row in rows],
    }
    in_order = {name: figures[name] for name in BENCHMARKS if name in figures}
    FIGURES.write_text(json.dumps(in_order, indent=2) + "\n")


parser = argparse.ArgumentParser("python -m tests.benchmarks", description=__doc__)
parser.add_argument("names", nargs="*", help=f"only these, of: {', '.join(BENCHMARKS)}")
usual = [name for name in BENCHMARKS if name != "deep"]  # it needs PyTorch, so it must be named
names, failed = parser.parse_args().names or usual, []
if unknown := set(names) - set(BENCHMARKS):
    parser.error(f"no benchmark is called {min(unknown)}: choose from {', '.join(BENCHMARKS)}")

# Each has a fresh process, so that none inherits another's memory or threads.
with TemporaryDirectory() as scratch, ProcessPoolExecutor(1, max_tasks_per_child=1) as processes:
    for name in names:
        print(f"\n{name}", flush=True)
        try:
            save(name, processes.submit(rows_of, name, Path(scratch)).result())
        except Exception:
            traceback.print_exc()
            failed.append(name)
if failed:
    sys.exit(f"These failed, and keep their old figures: {', '.join(failed)}")
