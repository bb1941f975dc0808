"""Who gets into the API, its errors, and its description."""

import pytest

from support import ROOT, contents

TURN = {"conversation": "c1", "audience": "main"}
HELLO = {"role": "user", "text": "Hello"}


def test_the_api_needs_the_token_even_where_mcp_does_not(serve_one):
    http = serve_one(mcp_is_open=True).http
    for route in ("turn", "openapi.json", "status", "nothing"):
        response = http.post(f"/api/{route}", json=TURN, headers={"Authorization": ""})
        assert (response.status_code, response.json()["kind"]) == (401, "unauthorized")
    assert http.post("/mcp", headers={"Authorization": ""}).status_code != 401
    assert http.post("/api/turn", json=TURN, headers={"Origin": "http://stranger.test"}).status_code == 403


@pytest.mark.parametrize(
    ("route", "body", "field"),
    [
        ("turn", {"conversation": "c1"}, "audience"),
        ("turn", TURN | {"audience": "owner"}, "audience"),
        ("turn", TURN | {"conversation": ""}, "conversation"),
        ("turn", TURN | {"budget": 10}, "budget"),
        ("turn", TURN | {"budget": True}, "budget"),
        ("turn", TURN | {"omit": ["lore", "PRIVATE"]}, "omit.1"),
        ("turn", TURN | {"mesage": "PRIVATE"}, "mesage"),
        ("conversations/c1", {}, "messages"),
        ("conversations/c1", {"messages": [HELLO, HELLO | {"role": "system"}]}, "messages.1.role"),
        ("conversations/c1", {"messages": [HELLO | {"time": "PRIVATE"}]}, "messages.0.time"),
        ("conversations/c1", {"messages": [HELLO | {"time": "0001-01-01T00:00:00Z"}]}, "messages.0.time"),
        ("conversations/c1", {"messages": [HELLO], "from": -1}, "from"),
        ("conversations/c1", {"messages": [HELLO], "from": 10**12}, "from"),
        ("conversations/", {"messages": [HELLO]}, "id"),
        ("jobs", {"contextTokens": 5}, "contextTokens"),
    ],
)
def test_an_error_names_the_field_and_changes_nothing(home, chat_app, route, body, field):
    before = contents(home.workspace)
    response = chat_app.http.request("PUT" if "/" in route else "POST", f"/api/{route}", json=body)
    assert (response.status_code, response.json()["field"]) == (422, field)
    assert response.json()["error"].startswith(f"{field}: ")
    assert "PRIVATE" not in response.text and "can't be used" not in response.text
    assert contents(home.workspace) == before


def test_every_other_error_is_json_too(chat_app):
    http = chat_app.http
    for body in (b"{", b"[]", b"\xff\xfe\xfd", b"[" * 100_000):
        response = http.post("/api/turn", content=body)
        assert (response.status_code, response.json()["kind"]) == (422, "invalid")
    in_chunks = (b" " * 2**20 for _ in range(5))
    responses = [http.get("/api/turn"), http.get("/api/nothing"), http.post("/api/turn", content=in_chunks)]
    assert [each.status_code for each in responses if each.json()["error"]] == [405, 404, 413]


def test_openapi_and_the_manual_cover_every_route(chat_app):
    response = chat_app.http.get("/api/openapi.json")
    description = response.json()
    manual = (ROOT / "docs/api.md").read_text("utf-8")
    for path, methods in description["paths"].items():
        assert all(f"`{method.upper()} {path[1:].replace('{id}', 'ID')}`" in manual for method in methods)
    schemas = description["components"]["schemas"]
    assert schemas["TurnBody"]["required"] == ["conversation", "audience"]
    assert "from" in schemas["ConversationBody"]["properties"]
    assert all(rest.partition('"')[0] in schemas for rest in response.text.split("#/components/schemas/")[1:])
