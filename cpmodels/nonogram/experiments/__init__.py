"""Trying out models: `validation.validate` says if one is right, and `racing.compare` how fast."""
