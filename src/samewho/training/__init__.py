"""Training and tuning: everything that fits a parameter."""
