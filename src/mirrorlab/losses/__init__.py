"""Loss sequences, and the best fixed point against each."""
