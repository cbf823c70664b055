import os

from hypothesis import HealthCheck, settings

os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ["SDL_VIDEODRIVER"] = "dummy"  # the "human" render mode opens no windows

# Seeded, and with no deadline, since an example may have to compile a game.
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
    max_examples=int(os.environ.get("TABLETOP_TEST_EXAMPLES", "3")),
)
settings.load_profile("seeded")
