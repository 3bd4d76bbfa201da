"""Experiments: ask models questions under several strategies, grade the answers, and report."""
