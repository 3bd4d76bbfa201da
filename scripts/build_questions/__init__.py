"""Builds the study's question sets: PYTHONPATH=scripts python -m build_questions"""
