"""Rollback between two peers, over a link that delays messages and delivers them out of order.

Each peer plays at once, guessing that the other's input has not changed. When the real input
shows a guess to be wrong, it restores a snapshot and plays the frames again. Once a frame is
certain, the peers compare its checksum.
"""

import random

import gravitate as gv

FRAMES, IDLE = 600, (0, 0, False)  # An input is (forward, turn, jump).


class Peer:
    def __init__(self, player):
        self.player, self.frame, self.rollbacks = player, 0, 0
        self.world = gv.World([gv.Planet(20, g=9.8, spin=5)])
        self.heroes = [self.world.add_walker(position=(0, 0, z)) for z in (20, -20)]
        self.inputs = [{}, {}]  # For each player, the frames whose input is known.
        self.played = {}  # For each frame in doubt: the world before it, and the inputs used.
        self.checksums = []  # Of the world before each frame that is certain.

    def best_guess(self, frame):
        return [
            next((known[past] for past in range(frame, -1, -1) if past in known), IDLE)
            for known in self.inputs
        ]

    def play(self, frame):
        inputs = self.best_guess(frame)
        self.played[frame] = (self.world.copy(), inputs)
        for hero, (forward, turn, jump) in zip(self.heroes, inputs, strict=True):
            hero.move(forward=forward)
            hero.turn(turn)
            if jump:
                hero.jump()
        self.world.advance_to((frame + 1) / 60)

    def step(self, own_input):
        self.inputs[self.player][self.frame] = own_input
        self.play(self.frame)
        self.frame += 1

    def receive(self, frame, other_input):
        self.inputs[1 - self.player][frame] = other_input
        wrong = [past for past, (_, used) in self.played.items() if used != self.best_guess(past)]
        if wrong:
            self.rollbacks += 1
            self.world.restore(self.played[wrong[0]][0])  # The handles in `heroes` keep working.
            for past in range(wrong[0], self.frame):
                self.play(past)
        while all(len(self.checksums) in known for known in self.inputs):
            snapshot, _ = self.played.pop(len(self.checksums))
            self.checksums.append(snapshot.checksum())


chance = random.Random(1)
peers, held, link = [Peer(0), Peer(1)], [IDLE, IDLE], {}
for frame in range(FRAMES + 10):
    for peer in peers if frame < FRAMES else ():
        if chance.random() < 0.1:
            held[peer.player] = (chance.randint(0, 1), chance.randint(-2, 2), chance.random() < 0.3)
        peer.step(held[peer.player])
        arrival = frame + chance.randint(2, 8)
        link.setdefault(arrival, []).append((peers[1 - peer.player], frame, held[peer.player]))
    for receiver, *message in link.pop(frame, ()):
        receiver.receive(*message)

agreed = sum(a == b for a, b in zip(peers[0].checksums, peers[1].checksums, strict=True))
print(f"The peers agree on {agreed} of {FRAMES} frames")
for peer in peers:
    print(f"Peer {peer.player}: {peer.rollbacks} rollbacks, checksum {peer.world.checksum()}")
