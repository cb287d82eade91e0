"""The travelling salesman problem: the shortest round through all cities."""
