"""Discounted returns in reinforcement learning, for environments whose episodes end at any step.

A step's return is its reward plus the discounted return of the next step: a recurrence, backwards.
"""

import numpy as np

import upsweep

STEPS, ENVIRONMENTS, DISCOUNT = 500, 64, 0.99
random = np.random.default_rng(0)
rewards = random.normal(size=(STEPS, ENVIRONMENTS))
is_last = random.random(rewards.shape) < 0.01
value_afterwards = random.normal(size=ENVIRONMENTS)  # a critic's estimate, where the steps run out

factors = np.where(is_last, 0, DISCOUNT)
returns = upsweep.recurrence(factors, rewards, axis=0, initial=value_afterwards, reverse=True)

plain = value_afterwards
for step in reversed(range(STEPS)):
    plain = rewards[step] + factors[step] * plain
    assert np.allclose(returns[step], plain)
print(f"{is_last.sum()} episodes ended; the first step's mean return is {returns[0].mean():.3f}")
