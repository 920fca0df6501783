"""From sparse rows to weights and a bias.

A learner is a function `(problem, points) -> Iterator[(index of the point, Linear)]`. It gets a sweep's whole
grid, so that it can share work between points, and yields them in any order.
"""
