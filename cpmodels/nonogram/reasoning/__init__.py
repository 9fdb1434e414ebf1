"""What hints, explanations and grades share: chains of deductions, cores and phrases."""
