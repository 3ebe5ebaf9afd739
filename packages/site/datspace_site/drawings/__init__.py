"""Diagrams made from text, and the ground that a transparent picture needs."""
