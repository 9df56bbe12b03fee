from hypothesis import settings

# A first example may compile a kernel, so no example has a deadline.
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")
