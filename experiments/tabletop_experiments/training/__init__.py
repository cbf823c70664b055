"""Self-play training that resumes. See docs/training.md. Importing this needs no torch."""

from tabletop_experiments.training.plan import TrainingPlan
from tabletop_experiments.training.running import run_training, train

__all__ = ["TrainingPlan", "run_training", "train"]
