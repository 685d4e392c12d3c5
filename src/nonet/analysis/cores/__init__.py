"""Deductions from any rule, each stated by the few rules, houses and cells that force it."""
