"""The `eventsourcing` library on SQLite, replaying rolls into a fold that only counts hashes."""

import sys
import time
from uuid import UUID

from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event

from tests.benchmarks.memory import peak_megabytes

PARTY = UUID(int=1)


class Party(Aggregate):
    def __init__(self):
        self.hashes = {}

    @staticmethod
    def create_id():
        return PARTY

    @event("Rolled")
    def roll(self, who, trait, level, target, total, dice, outcome):
        if outcome == "failure":
            self.hashes[who, trait] = self.hashes.get((who, trait), 0) + 1


def write(store, events):
    party = Party()
    for n in range(1, events):
        outcome = "success" if n % 3 else "failure"
        party.roll(f"pc{n % 4}", f"Skill {n % 25}", 14, 12, 11, [3, 4, 4], outcome)
        if not n % 5_000:
            store.save(party)
    store.save(party)


def replay(store, events):
    began = time.perf_counter()
    party = store.repository.get(PARTY)
    seconds = time.perf_counter() - began
    assert party.version == events
    print(seconds, peak_megabytes())


if __name__ == "__main__":
    action, database, events = sys.argv[1:]
    settings = {"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": database}
    {"write": write, "replay": replay}[action](Application(env=settings), int(events))
