"""SillyTavern's page in Chromium, used as a person would use it."""

import json
import time
from datetime import timedelta

from playwright.sync_api import expect

from support import ZONE

PATIENCE = 60
expect.set_options(timeout=PATIENCE * 1000)


def text_of(request):
    return request.get("prompt") or "\n".join(message["content"] for message in request["messages"])


class TavernPage:
    def __init__(self, browser, server, model, **options):
        self.server, self.model, self.errors = server, model, []
        self.page = browser.new_context(**{"timezone_id": ZONE.key, "locale": "en-US", **options}).new_page()
        self.page.set_default_timeout(PATIENCE * 1000)
        self.page.on("pageerror", lambda error: self.errors.append(error.stack))
        self.page.clock.install(time=server.now())
        self.panel = self.page.locator("#inner_life")
        self.warnings = self.page.locator(".toast-warning", has_text="inner-life")
        self.load()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.page.context.close()

    def load(self):
        self.page.goto(self.server.url)
        self.page.wait_for_function("globalThis.SillyTavern?.getContext")
        self.run("await new Promise(ready => st.eventSource.once(st.eventTypes.APP_READY, ready))")
        self.run("document.querySelector('#api_button_openai').click()")
        self.page.wait_for_function("SillyTavern.getContext().onlineStatus !== 'no_connection'")

    def run(self, script, given=None):
        """Run JavaScript that has SillyTavern's context as `st`."""
        return self.page.evaluate(f"async given => {{ const st = SillyTavern.getContext(); {script} }}", given)

    def command(self, line):
        self.run("await st.executeSlashCommandsWithOptions(given)", line)

    def post(self, path, **body):
        request = "{method: 'POST', headers: st.getRequestHeaders(), body: JSON.stringify(given.body)}"
        return self.run(f"return (await fetch(given.path, {request})).text()", {"path": path, "body": body})

    def until(self, is_so):
        deadline = time.monotonic() + PATIENCE
        while not is_so():
            assert time.monotonic() < deadline
            self.page.wait_for_timeout(100)

    def pass_time(self, **span):
        self.server.set_time(self.server.now() + timedelta(**span))
        self.page.clock.set_system_time(self.server.now())

    def add_card(self, name, **fields):
        avatar = self.post("/api/characters/create", ch_name=name, **{"first_mes": "Hello, {{user}}.", **fields})
        self.run("await st.getCharacters()")
        self.open(avatar)
        return avatar

    def open(self, avatar):
        self.run("await st.selectCharacterById(st.characters.findIndex(card => card.avatar === given))", avatar)

    def open_group(self, *avatars):
        group = json.loads(self.post("/api/groups/create", name="All", members=avatars, activation_strategy=1))
        self.run("await st.getCharacters()")
        self.run("await (await import('/scripts/group-chats.js')).openGroupById(given)", group["id"])

    def new_chat(self):
        earlier = self.chat_name()
        self.command("/newchat")
        self.until(lambda: self.chat_name() != earlier and self.messages())

    def chat_name(self):
        return self.run("return st.chatId")

    def messages(self):
        return self.run("return st.chat.map(message => message.mes)")

    def say(self, text, reply="Mm."):
        """Send a message, and return the text of the last request that the model then got."""
        self.page.fill("#send_textarea", text)
        return self.generate(lambda: self.page.click("#send_but"), reply)

    def swipe(self, reply):
        return self.generate(lambda: self.page.click(".last_mes .swipe_right"), reply)

    def generate(self, start, reply):
        self.model.chat_reply, before = reply, len(self.model.requests)
        start()
        self.until(lambda: len(self.model.requests) > before)
        self.until(lambda: self.run("return !document.body.dataset.generating && st.swipe.state() === 'none'"))
        self.page.evaluate("import('/script.js').then(script => script.saveChatConditional())")
        return text_of(self.model.requests[-1])

    def open_panel(self):
        if not self.panel.is_visible():
            self.page.click("#extensions-settings-button .drawer-toggle")
        if not self.panel.locator("fieldset").is_visible():
            self.panel.locator(".inline-drawer-toggle").click()

    def close_panel(self):
        self.page.click("#extensions-settings-button .drawer-toggle")
        expect(self.panel).to_be_hidden()

    def press(self, label, *answers):
        """Click a box or a button of the panel, answer its questions, and return the status that it then shows."""
        self.open_panel()
        self.panel.get_by_text(label, exact=True).click()
        for answer in answers:
            self.answer(answer)
        expect(self.panel.locator("fieldset")).not_to_have_attribute("disabled", "")
        status = self.panel.get_by_role("status", include_hidden=True).text_content()
        if self.panel.is_visible():
            self.close_panel()
        return status

    def answer(self, is_yes):
        popup = self.page.locator("dialog[open]:not([closing])")
        popup.locator(".popup-button-ok" if is_yes else ".popup-button-cancel").click()
