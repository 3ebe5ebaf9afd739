"""Answers to a model request, and a model reply or a local draw to a decision."""
