"""Taking a backup, which the browser downloads."""

from pathlib import Path
from tempfile import TemporaryDirectory

from starlette.background import BackgroundTask
from starlette.responses import FileResponse, Response

from inner_life.server.backup.packing import pack
from inner_life.server.language.problems import first_sentences
from inner_life.server.web.pages.request import PageRequest, View
from inner_life.storage.problems import Problem
from inner_life.storage.search.documents import no_progress
from inner_life.storage.text import encodable

_MOST_SKIPPED_NAMED = 20


def _download(request: PageRequest) -> Response:
    character = request.character
    character.diary.vet()
    scratch = TemporaryDirectory(prefix="inner-life-", ignore_cleanup_errors=True)
    archive = Path(scratch.name, "backup.zip")
    skipped: list[Problem | str] = []
    try:
        pack(character, archive, skipped, no_progress)
    except Exception:
        scratch.cleanup()
        raise
    if skipped and "anyway" not in request.form:
        scratch.cleanup()
        return request.show("partial_backup.html", skipped=first_sentences(skipped, _MOST_SKIPPED_NAMED))
    name = encodable(f"{character.settings.workspace.name}-{character.clock.today()}.zip")
    return FileResponse(
        archive, media_type="application/zip", filename=name, background=BackgroundTask(scratch.cleanup)
    )


VIEWS = [View("POST", "/backup", _download)]
