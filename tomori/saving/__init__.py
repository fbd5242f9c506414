"""Saving without loss: merging with what others saved meanwhile, and doing a repeated request once."""
