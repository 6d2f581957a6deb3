"""`coachwhip gui`: a board in the browser, to play, analyse and practise on."""

import argparse
import webbrowser
from contextlib import closing
from pathlib import Path
from threading import Thread

from platformdirs import user_data_path

from coachwhip.cli.arguments import whole_number
from coachwhip.cli.progress import warn
from coachwhip.cli.search_arguments import add_search_arguments, limits_from, settings_from
from coachwhip.errors import CoachwhipError, FileError
from coachwhip.gui.imports import Imported, import_file
from coachwhip.gui.library import Library
from coachwhip.gui.server import Server
from coachwhip.gui.services import Services, Setup
from coachwhip.gui.store import Store
from coachwhip.play.scoresheet import DEFAULT_FILE
from coachwhip.review.searches import DEFAULT_LIMITS

MAX_PORT = 65535


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "examples:\n  coachwhip gui\n  coachwhip gui games.pgn"
    parser.add_argument("pgn", nargs="?", type=Path, metavar="PGN", help="games to add and open")
    parser.add_argument(
        "--port",
        type=whole_number(0, MAX_PORT),
        default=0,
        metavar="N",
        help="to listen on (default: 0, which takes a free one)",
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    parser.add_argument(
        "--data",
        type=Path,
        default=user_data_path("coachwhip", appauthor=False),
        metavar="FOLDER",
        help="for your games and practice (default: %(default)s)",
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        default=DEFAULT_FILE,
        metavar="PGN",
        help="the file that games against the engine are added to (default: %(default)s)",
    )
    add_search_arguments(parser, "for a review's quick search of each position")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    setup = Setup(options.output, limits_from(options, DEFAULT_LIMITS), settings_from(options))
    server = Server(options.port)
    with closing(Store(options.data)) as store:
        library = Library(store)
        imported = add_games(library, options.pgn) if options.pgn else Imported()
        print(server.address, flush=True)
        for remark in imported.remarks:
            warn(remark)
        with closing(Services(library, setup, warn)) as services:
            if numbers := imported.numbers:
                services.first_screen = f"analyse/{numbers[0]}" if len(numbers) == 1 else "games"
            warn("the page is at that address until you press Ctrl-C")
            if not options.no_browser:  # A browser may keep its caller waiting until it is closed.
                Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
            server.serve(services)


def add_games(library: Library, path: Path) -> Imported:
    try:
        return import_file(library, path)
    except CoachwhipError as error:
        raise FileError(str(error) if str(path) in str(error) else f"{path}: {error}") from error
