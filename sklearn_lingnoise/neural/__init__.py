"""What neural estimators share: tokens, vocabulary, batches, the optimiser and skorch."""
