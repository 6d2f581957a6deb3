"""The textbook algorithms, on the engine's own board code. docs/tutorial.md walks through them.

`grade` and `Grade` are public. The modules are there to be read, and may change in any release.
"""

from coachwhip.study.endings.grades import Grade, grade

__all__ = ["Grade", "grade"]
