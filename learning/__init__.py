"""Datasets, learners and scoring."""
