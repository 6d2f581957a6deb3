"""`coachwhip study`: the textbook algorithms at work."""

import argparse

from coachwhip.cli.study import endings, grade, knight, pruning


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example:\n  coachwhip study knight a1 h8"
    topics = parser.add_subparsers(required=True, metavar="TOPIC")
    for topic in (pruning, knight, endings, grade):
        topic.add_to(topics)
    for command in topics.choices.values():
        command.add_argument("--json", action="store_true", help="print the result as JSON")
