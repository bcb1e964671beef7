"""The exam world as first published. A teacher may change the book's own, but not these numbers."""

from rlbook import World


def fixed_exam(tired_study_reward=0.0):
    rows = [
        ("tired", "rest", "fresh", 0.8, 1.0),
        ("tired", "rest", "tired", 0.2, 1.0),
        ("tired", "study", "fresh", 0.1, tired_study_reward),
        ("tired", "study", "tired", 0.9, tired_study_reward),
        ("fresh", "rest", "fresh", 0.9, 0.0),
        ("fresh", "rest", "tired", 0.1, 0.0),
        ("fresh", "study", "fresh", 0.2, 3.0),
        ("fresh", "study", "tired", 0.8, 3.0),
    ]
    return World.from_rows(rows, start="tired", noise=0.15)
