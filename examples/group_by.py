"""A group-by: each server's requests, mean latency and 99th percentile, from a mixed log."""

import numpy as np

import upsweep

SERVERS, REQUESTS = 40, 200_000
random = np.random.default_rng(0)
server = random.integers(SERVERS, size=REQUESTS)
latency = random.lognormal(server / SERVERS, 0.5)

mean = upsweep.reduce_by_id(server, latency, "mean", groups=SERVERS)
order, offsets = upsweep.group(server, SERVERS)
ordered = upsweep.segmented_sort(upsweep.take(latency, order), offsets=offsets)
requests = np.diff(offsets)
slow = ordered[offsets[:-1] + (requests - 1) * 99 // 100]

for each in range(SERVERS):
    own = sorted(latency[server == each])
    assert requests[each] == len(own) and slow[each] == own[(len(own) - 1) * 99 // 100]
    assert np.isclose(mean[each], sum(own) / len(own))
worst = slow.argmax()
print(f"server {worst}: {requests[worst]} requests, mean {mean[worst]:.2f}, 99% {slow[worst]:.2f}")
print("all servers: median {:.2f}, 99% {:.2f}".format(*upsweep.quantile(latency, [0.5, 0.99])))
