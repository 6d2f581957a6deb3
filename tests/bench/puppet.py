"""A UCI engine that plays the first legal move, and has the vice that its option names."""

import sys
import time

import chess

VICES = ["none", "crash", "illegal", "slow", "hang"]


def main():
    options, board = {"Vice": "none", "Score": "0"}, chess.Board()
    for line in sys.stdin:
        match line.split():
            case ["uci"]:
                print("option name Vice type combo default none var", " var ".join(VICES))
                print("option name Score type spin default 0 min -2000 max 2000\nuciok")
            case ["isready"]:
                print("readyok")
            case ["setoption", "name", name, "value", value]:
                options[name] = value
            case ["position", "fen", *words]:
                board = chess.Board(" ".join(words[:6]))
                for move in words[7:]:
                    board.push_uci(move)
            case ["go", *_]:
                if options["Vice"] == "crash":
                    return
                time.sleep({"slow": 0.3, "hang": 60}.get(options["Vice"], 0))
                print(f"info depth 3 score cp {options['Score']}\ninfo string score cp 1")
                move = "a1a1" if options["Vice"] == "illegal" else min(map(str, board.legal_moves))
                print("bestmove", move)
            case ["quit"]:
                return
        sys.stdout.flush()


if __name__ == "__main__":
    main()
