"""The partitioner's half of the study."""
