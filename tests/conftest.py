from hypothesis import settings

# Seeded, and with no deadline because a first call may compile.
settings.register_profile("coachwhip", derandomize=True, deadline=None, database=None)
settings.load_profile("coachwhip")
