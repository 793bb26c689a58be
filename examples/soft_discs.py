"""A particle model of one's own: soft discs in a periodic square push each other apart."""

import numpy as np

import upsweep

COUNT, BOX, DIAMETER, RATE = 2000, 50.0, 1.0, 0.3
positions = np.random.default_rng(0).uniform(0, BOX, (COUNT, 2))

energies = []
for _ in range(100):
    offsets, others, apart = upsweep.neighbours(positions, DIAMETER, box=BOX, displacements=True)
    distance = np.linalg.norm(apart, axis=1, keepdims=True)
    overlap = DIAMETER - distance
    force = upsweep.segmented_reduce(-overlap * apart / distance, offsets=offsets, axis=0)
    positions += RATE * force
    energies.append(np.square(overlap).sum() / 4)

    assert np.abs(force.sum(0)).max() < 1e-3  # each push has its equal and opposite
assert energies[-1] < energies[0] / 100
print(f"the energy of {COUNT} discs fell from {energies[0]:.1f} to {energies[-1]:.3f}")
