"""Replay a campaign without the cache, and print the seconds and the peak megabytes."""

import sys
import time

from saves.campaign import Campaign
from tests.benchmarks.memory import peak_megabytes

if __name__ == "__main__":
    began = time.perf_counter()
    campaign = Campaign.open(sys.argv[1], cache=False)
    seconds = time.perf_counter() - began
    assert not campaign.history.faults, campaign.history.faults[0]
    print(seconds, peak_megabytes())
