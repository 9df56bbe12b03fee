"""Online mirror descent, reparameterized gradient descent, and the round loop."""
