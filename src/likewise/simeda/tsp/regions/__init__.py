"""The search for many points: the memetic search on one region at a time, the rest held fixed."""
