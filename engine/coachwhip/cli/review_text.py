"""How a reviewed game and a player's report look in the terminal."""

from collections.abc import Iterable, Iterator

import chess
from rich.table import Column, Table
from rich.text import Text

from coachwhip.cli.boards import plain_console
from coachwhip.cli.search_arguments import printable
from coachwhip.review.annotations import numbered_line
from coachwhip.review.judgements import Judgement
from coachwhip.review.player_report import SLIP_PLURALS, Record
from coachwhip.review.summary import SIDES, Summary
from coachwhip.review.variations import count_variations
from coachwhip.review.verdicts import Slip

NAME_WIDTH = 17
INDENT = " " * 6
MOST_OPENINGS = 10
SLIP_STYLES = {Slip.INACCURACY: "blue", Slip.MISTAKE: "yellow", Slip.BLUNDER: "bold red"}


def game_rows(number: int, summary: Summary, lists_slips: bool) -> Iterator[Text]:
    row = Text(f"{number:>4}")
    for side in SIDES:
        moves = summary.moves_of(side)
        cell = Text(printable(summary.name_of(side), NAME_WIDTH))
        cell.truncate(NAME_WIDTH, pad=True)
        row.append("  ").append(cell).append(f" {_percent(summary.accuracy_of(moves)):>4}", "bold")
        for slip, count in summary.slips_among(moves).items():
            row.append(f" {count}{slip.symbol}", SLIP_STYLES[slip] if count else "dim")
    yield row.append(f"  {summary.game.result}")
    yield from (Text(INDENT + fact, "dim") for fact in _facts(summary))
    for each in summary.moves if lists_slips else ():
        yield from _slip_row(each)
    for step, each in summary.sidelines or ():
        if each.slip:
            earlier = [ply.move for ply in step.path()[:-1]]
            line = " ".join(numbered_line(summary.game.start, earlier)) or "the start"
            yield Text(f"{INDENT}In a variation, after {line}:", "dim")
            yield from _slip_row(each)


def _slip_row(each: Judgement) -> Iterator[Text]:
    if each.slip:
        move = (f"{each.label + each.slip.symbol:<14}", SLIP_STYLES[each.slip])
        better = each.choice.board.san(each.better[0])
        yield Text.assemble(INDENT, move, f"{each.reason.sentence} Best was {better}.")


def _facts(summary: Summary) -> Iterator[str]:
    if opening := summary.opening:
        departure = summary.departure
        left = f", left at {summary.moves[departure].label}" if departure else ""
        yield f"{opening.eco} {opening.name}{left}"
    losses = [summary.average_loss_of(summary.moves_of(side)) for side in SIDES]
    facts = [] if None in losses else ["average loss {} and {} centipawns".format(*losses)]
    if (turn := summary.turning_point) is not None:
        facts.append(f"turning point {summary.moves[turn].label}")
    for side in SIDES:
        if hurried := summary.hurried_moves_of(side):
            name = chess.COLOR_NAMES[side].capitalize()
            facts.append(f"{name} short of time from {summary.moves[hurried[0]].label}")
    if count := count_variations(summary.game):
        state = "not reviewed" if summary.sidelines is None else "reviewed"
        facts.append(f"{count} variation{'s' * (count != 1)} {state}")
    if facts:
        yield "; ".join(facts)


def print_report(report: Record) -> None:
    console = plain_console()
    for part in _report_parts(report):
        console.print(part, soft_wrap=isinstance(part, Text))  # A link must not be broken.
    print()


def _report_parts(report: Record) -> Iterator[Text | Table]:
    yield Text(f"\n{printable(report['name'], 80)}", "bold")
    colours = [(f"As {side.capitalize()}", tally) for side, tally in report["colours"].items()]
    yield _table("Colour", [*colours, ("Both", report["overall"])])
    openings = report["openings"][:MOST_OPENINGS]
    yield _table(
        "Opening", [(f"{each['name']}, as {each['side'].capitalize()}", each) for each in openings]
    )
    phases = [(phase.capitalize(), tally) for phase, tally in report["phases"].items()]
    parts = [*phases, ("Short of time", report["time_trouble"])]
    yield _table("Phase", parts)
    counted = [
        f"{name.lower()} {tally['undecided_moves']} of {tally['moves']}"
        for name, tally in parts
        if tally["moves"]
    ]
    yield Text(f" Accuracy is of the moves in undecided positions: {', '.join(counted)}", "dim")

    if report["habits"]:
        yield Text("\nKinds of mistake, with those most worth learning first", "bold")
        for habit in report["habits"]:
            example = _place(habit["examples"][0])
            yield Text(f"{habit['count']:>4}  {habit['name']}, as in {example}")
        yield Text("\nLessons, by the chances lost and how often players find a good move", "bold")
    for moment in report["lessons"]:
        yield Text(f"{moment['chances_lost']:>3.0f}%  {_place(moment)}: {moment['reason']}")
        if moment["findable"] is not None:
            players = f"of players rated {moment['rating']} find a good move"
            played = f"{moment['played_share']:.0%} play this one"
            yield Text(f"{INDENT}About {moment['findable']:.0%} {players}, and {played}.")
        yield Text(INDENT + (moment["link"] or moment["fen"]), "dim")
    if report["repertoire"]:
        yield from _repertoire_rows(report["repertoire"], printable(report["name"], NAME_WIDTH))


def _repertoire_rows(repertoire: Record, player: str) -> Iterator[Text]:
    yield Text("\nWhere the games left the repertoire", "bold")
    if not repertoire["departures"]:
        yield Text(f"{INDENT}None did.")
    for each in repertoire["departures"]:
        who = player if each["left_by"] == "player" else "the opponent"
        event = f"{who} left it with {each['move']}, where it has {' or '.join(each['expected'])}"
        event = event if each["left_by"] else f"its line ended before {each['move']}"
        yield Text(f"{INDENT}game {each['game']}, as {each['side'].capitalize()}: {event}")
    if repertoire["uncovered"]:
        yield Text("\nCommonest replies that it does not cover", "bold")
    for each in repertoire["uncovered"]:
        line = f", after {each['after']}" if each["after"] else ""
        yield Text(f"{len(each['games']):>4}  {each['move']}{line}")


def _table(title: str, rows: Iterable[tuple[str, Record]]) -> Table:
    headings = ["Games", "Won", "Drawn", "Lost", "Accuracy", *(slip.symbol for slip in Slip)]
    columns = [Column(heading, justify="right", no_wrap=True) for heading in headings]
    table = Table(Column(title, width=30), *columns, box=None, title=" ", padding=(0, 0, 0, 1))
    for name, tally in rows:
        if tally["games"]:
            results = [tally[key] for key in ("games", "wins", "draws", "losses")]
            slips = [tally[key] for key in SLIP_PLURALS.values()]
            table.add_row(name, *map(str, [*results, _percent(tally["accuracy"]), *slips]))
    return table


def _place(moment: Record) -> str:
    return f"game {moment['game']}, {moment['move']}"


def _percent(value: float | None) -> str:
    return "-" if value is None else f"{value:.0f}%"
