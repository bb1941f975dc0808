"""Brings each catalogue in step with the code's sentences, and compiles it. `make translations` runs this."""

import ast
import io
from pathlib import Path

from babel.messages import Catalog, mofile, pofile
from jinja2 import Environment, nodes

ROOT = Path(__file__).parents[3]
FOLDER = ROOT / "server/language"
PACKAGES = ("server", "schemas", "examples")
FORMS = {"tr": 1, "phrase": 1, "tr_count": 2}


def calls():
    """With `ast`, since Babel's extractor doesn't look inside f-strings before Python 3.12."""
    for path in (path for package in PACKAGES for path in sorted((ROOT / package).rglob("*.py"))):
        every_node = ast.walk(ast.parse(path.read_bytes()))
        found = [node for node in every_node if isinstance(node, ast.Call) and getattr(node.func, "id", "") in FORMS]
        for call in sorted(found, key=lambda call: (call.lineno, call.col_offset)):
            yield path.relative_to(ROOT).as_posix(), call


def sentences_in_templates():
    for path in sorted((ROOT / "server/web").rglob("*.html")):
        for call in Environment().parse(path.read_text(encoding="utf-8")).find_all(nodes.Call):
            forms = call.args[: FORMS.get(getattr(call.node, "name", ""), 0)]
            if forms and all(isinstance(form, nodes.Const) for form in forms):
                yield path.relative_to(ROOT).as_posix(), tuple(form.value for form in forms)


def sentences_in_the_code():
    template = Catalog()
    for file, forms in sentences_in_templates():
        template.add(forms if len(forms) > 1 else forms[0], locations=[(file, None)])
    for file, call in calls():
        if all(isinstance(form, ast.Constant) for form in call.args[: FORMS[call.func.id]]):
            forms = tuple(form.value for form in call.args[: FORMS[call.func.id]])
            template.add(forms if len(forms) > 1 else forms[0], locations=[(file, None)])
    return template


def read(path):
    with path.open("rb") as file:
        return pofile.read_po(file)


def compiled(catalogue):
    mofile.write_mo(stream := io.BytesIO(), catalogue)
    return stream.getvalue()


if __name__ == "__main__":
    for path in FOLDER.glob("*.po"):
        catalogue = read(path)
        catalogue.update(sentences_in_the_code(), no_fuzzy_matching=True, update_creation_date=False)
        for message in catalogue:
            if message.id and message.fuzzy:  # A sentence has gained or lost a plural, and needs a new translation.
                message.string = ("",) if message.pluralizable else ""
                message.flags.discard("fuzzy")
        with path.open("wb") as file:
            pofile.write_po(file, catalogue, width=120, ignore_obsolete=True, include_lineno=False)
        path.with_suffix(".mo").write_bytes(compiled(catalogue := read(path)))
        print(f"{path.name}: {sum(not any(message.string) for message in catalogue if message.id)} to translate")
