"""The CPU that `tomori serve` takes with 1,000 members earning XP in voice, against the same server with nobody in it.

They fill 50 channels, and two of them move, mute or unmute each second.
"""

import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from benchmarks.xp import Tomori, timed
from tests.support.crowd import Crowd
from tests.support.processes import Installation
from tomori.sandbox import people

MEMBERS, CHANNELS, CHANGES_A_SECOND = 1000, 50, 2
QUIET_SECONDS, VOICE_SECONDS = 30, 130


def add_channels(crowd):
    lounge = next(each for each in crowd.guild["channels"].values() if each["name"] == "lounge")
    added = [lounge | {"id": crowd.world.new_id(), "name": f"room-{number}"} for number in range(CHANNELS)]
    crowd.guild["channels"] |= {each["id"]: each for each in added}
    return [each["id"] for each in added]


def fidget(crowd, rooms):
    dice, place = crowd.dice, (crowd.world, crowd.guild["id"])
    for _ in range(VOICE_SECONDS * CHANGES_A_SECOND):
        with crowd.world.lock:
            if dice.random() < 0.3:
                people.move_in_voice(*place, dice.choice(crowd.ids), dice.choice(rooms))
            else:
                people.set_voice_switches(*place, dice.choice(crowd.ids), self_mute=dice.random() < 0.5)
        time.sleep(1 / CHANGES_A_SECOND)


def main():
    with ExitStack() as stack:
        installation = Installation(Path(stack.enter_context(tempfile.TemporaryDirectory())))
        crowd = stack.enter_context(Crowd(MEMBERS))
        stack.callback(lambda: [process.kill() for process in installation.processes])
        rooms = add_channels(crowd)
        tomori = Tomori(installation, crowd, voice_enabled=True, voice_xp=1)
        # Every job runs once at the start.
        time.sleep(QUIET_SECONDS)
        seconds, cpu = timed(tomori.process, lambda: None, lambda: time.sleep(QUIET_SECONDS))
        print(f"Nobody in voice: {cpu / seconds:.2%} of a core")
        before = tomori.total()
        with crowd.world.lock:
            for number, each in enumerate(crowd.ids):
                people.move_in_voice(crowd.world, crowd.guild["id"], each, rooms[number % CHANNELS])
        seconds, cpu = timed(tomori.process, lambda: fidget(crowd, rooms), lambda: None)
        print(f"{MEMBERS:,} in voice: {cpu / seconds:.2%} of a core (the goal is under 2%)")
        print(f"Minutes paid in {seconds:.0f} s: {tomori.total() - before:,}")


if __name__ == "__main__":
    main()
