"""The measurements behind docs/figures.md. Run them through scripts/benchmark.py."""
