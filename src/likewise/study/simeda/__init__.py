"""Sim-EDA's half of the study."""
