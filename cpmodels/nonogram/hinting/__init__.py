"""The parts of `hint`: checking progress, finding deductions, and putting them into words."""
