"""Richer priors against `gauss` on 30 LibriSpeech scenes. Lesson 10b reads the scores.

    python tests/benchmarks/two_starts_run.py

It rewrites iva_teach/experiments/results/two_starts.csv, in about 50 s of CPU time.
"""

from iva_teach.experiments.tables import SHIPPED, write_table
from iva_teach.experiments.two_starts import INGREDIENTS, STARTS, real_scenes, score_runs

if __name__ == "__main__":
    write_table(SHIPPED / "two_starts.csv", score_runs(real_scenes(), STARTS | INGREDIENTS), overwrite=True)
