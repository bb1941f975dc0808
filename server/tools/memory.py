"""Toolset `memory`."""

from inner_life.schemas import persona as models
from inner_life.schemas.diary import Question
from inner_life.server.tools.diary import spelled
from inner_life.server.tools.tool import Call, Tool
from inner_life.storage.clock import age
from inner_life.storage.search import engine
from inner_life.storage.search.documents import Scope


def _recall(call: Call, given: Question) -> models.Recollections:
    stores, today = call.stores, call.stores.clock.today()
    scope = Scope(*stores.clock.parse_range(given.first, given.last), horizon=stores.life.horizon().timestamp())
    stores.make_room_for_caches()
    indexes = [stores.catalog.index, stores.recollections.index]
    hits = [
        models.Recollection(
            source="life" if hit.kind == "life" else "memory" if hit.kind == "memory" else "diary",
            date=spelled(hit.day),
            age=age(hit.day, today) if hit.day else "undated",
            snippet=hit.snippet,
        )
        for hit in engine.search(indexes, given.query, scope, given.limit, call.progress)
    ]
    problems = stores.diary_problems() + stores.recollections.problems()
    return models.Recollections(count=len(hits), hits=hits, problems=problems)


def _remember(call: Call, given: models.Remember) -> models.Remembered:
    return models.Remembered(file=call.stores.persona.remember(given.text, lasting=given.where == "memory"))


TOOLS = (
    Tool(
        "recall",
        "Search all that you remember: your diary, your past days and your memory files. "
        "Use keywords or a plain question. Try it before saying that you don't remember.",
        Question,
        models.Recollections,
        _recall,
        private=True,
    ),
    Tool(
        "persona_remember",
        "Note something that you should know in later conversations. Unlike your diary, it comes back in your "
        "briefing, and the user may read it.",
        models.Remember,
        models.Remembered,
        _remember,
        read_only=False,
        idempotent=False,
        private=True,
    ),
)
