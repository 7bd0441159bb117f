"""Solves a small game that has secrets or picks, by counterfactual regret, and plays the strategy that it finds."""
