"""Training: one file a stage, around one loop."""
