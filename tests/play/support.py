GIVEN_AWAY = (
    "1. e4 e5 2. Nf3 Qh4 3. Nxh4 Ba3 4. Nxa3 Nh6 5. d4 Ng4 6. Qxg4 O-O 7. Be3 d6 8. Qxc8 a6 9. Qxb7"
)
"""Black has lost the queen and three pieces, and is to move."""
