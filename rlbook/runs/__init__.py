"""What every learner shares: its options, a run's bookkeeping, and the results."""
