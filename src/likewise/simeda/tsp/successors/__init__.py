"""The paper's model of tours, for PBIL: which city follows which."""
