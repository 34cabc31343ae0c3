"""Plays the games of a match between random players in one loop: `connect_four.py PAIRS`."""

import sys

import spiel

players = [{"name": name, "settings": {}} for name in "ab"]
wins = 0
for seed in range(int(sys.argv[1])):
    for seated in (players, players[::-1]):
        wins += spiel.play(seated, seed, "connect_four")["scores"][0] > 0
print(wins)
