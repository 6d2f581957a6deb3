"""Lets a coroutine wait for a search, and end it by being cancelled."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future

from coachwhip.driver.control import Control
from coachwhip.driver.reports import Progress, Result
from coachwhip.driver.threads import Runner

Search = Callable[[Callable[[Progress], None] | None, Control], Result]


async def search_in_turn(
    runner: Runner,
    search: Search,
    on_progress: Callable[[Progress], None] | None,
    control: Control | None,
) -> Result:
    loop = asyncio.get_running_loop()
    steering = control or Control()
    future: Future[Result] = Future()

    def report(progress: Progress) -> None:
        if on_progress:
            loop.call_soon_threadsafe(on_progress, progress)

    def run() -> None:
        if future.set_running_or_notify_cancel():
            if control is None:  # The wait for a turn is not time to think.
                steering.started_at = Control().started_at
            try:
                future.set_result(search(report, steering))
            except BaseException as error:
                future.set_exception(error)

    outcome = asyncio.wrap_future(future)
    try:
        runner.start(run)
        return await asyncio.shield(outcome)
    except asyncio.CancelledError:
        steering.stop()
        if not future.cancel():  # So that the engine is free when the caller goes on.
            await asyncio.wait([outcome])
        raise
    except (KeyboardInterrupt, GeneratorExit):
        steering.stop()
        raise
