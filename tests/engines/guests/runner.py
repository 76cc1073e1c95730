"""Runs the `test_` functions of one file in this folder, in a Python that pytest is not in.

The last two arguments are the file's name, and where to write each test's traceback as JSON.
"""

import importlib
import json
import sys
import traceback
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path[:0] = [str(HERE), str(HERE.parents[2] / "src")]

report, failures = Path(sys.argv[-1]), {}
for name, test in vars(importlib.import_module(sys.argv[-2])).items():
    if name.startswith("test_"):
        try:
            test()
            failures[name] = ""
        except Exception:
            failures[name] = traceback.format_exc()
report.write_text(json.dumps(failures), encoding="utf-8")
