"""`coachwhip gui`: a live page to play, analyse and practise on. Start reading at calls.py."""
