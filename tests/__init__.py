"""A regular package, so that an installed one that is also called `tests` cannot shadow it."""
