"""Benchmarks. Every speed is measured beside a peer's, in the same run."""

from tabletop_experiments.bench.loops import Work, aec_loop, batch_loop, playout_loop, rate

__all__ = ["Work", "aec_loop", "batch_loop", "playout_loop", "rate"]
