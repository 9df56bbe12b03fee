"""One module a figure. They draw stored numbers and run no learner."""
