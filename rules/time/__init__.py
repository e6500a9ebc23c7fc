"""The passing of time, and the healing, waking and timers that go by it."""
