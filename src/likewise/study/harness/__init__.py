"""What runs the study: its config, its plan, and the jobs with their resources."""
