"""Answers against the frozen truth.

The grader knows what was asked, and uses none of the verifier's binding, so the two err apart.
"""
