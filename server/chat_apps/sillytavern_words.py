"""What the extension shows. It fills in each {name} itself, and picks the language of SillyTavern's own interface."""

from inner_life.server.language import phrase

WORDS = {
    "noChat": phrase("Open a chat to give its character a memory and a life."),
    "turnOn": phrase("Turn on"),
    "turnOnHint": phrase("{name} remembers you from one chat to the next. What you both say is kept as plain text."),
    "realWorld": phrase("Use the real clock and the character's own life"),
    "realWorldHint": phrase("Untick this for a story that is set in another time or place."),
    "jobs": phrase("Let it live between chats, using my connection"),
    "jobsHint": phrase(
        "While this page is open and the chat is idle, it takes notes, lives its day and writes its diary. "
        "That spends your tokens: about five requests a day, and 30 at most."
    ),
    "speaksFirst": phrase("Let it speak first"),
    "speaksFirstHint": phrase("At most once a day, in its open chat, and not in quiet hours. It needs the box above."),
    "folder": phrase('Its folder is "{folder}", in {path}'),
    "lastJob": phrase("Last job: {summary}"),
    "thisChat": phrase("This chat"),
    "chatOn": phrase("Use inner-life in this chat"),
    "chatOnHint": phrase("What is said while this is off is never kept."),
    "chatRealWorld": phrase("Use the real clock and the life in this chat"),
    "forgetChat": phrase("Forget this chat"),
    "askForgetChat": phrase("Forget all that was said in this chat so far, and the notes that were taken from it?"),
    "forgotten": phrase("Forgotten."),
    "askForgetDeleted": phrase(
        "inner-life still remembers what you have just deleted. Forget it there too, with the notes that were taken "
        "from it?"
    ),
    "oldChats": phrase("Bring in old chats"),
    "askOldChats": phrase("Should {name} also remember your earlier chats? Chats found: {count}."),
    "looking": phrase("Looking for old chats…"),
    "noOldChats": phrase("There are no chats left to bring in."),
    "bringing": phrase("Bringing in chat {number} of {count}…"),
    "brought": phrase("Chats brought in: {count}."),
    "making": phrase("Making the character from its card…"),
    "askReuse": phrase(
        'inner-life has a character in the folder "{folder}" already. Is that {name}? '
        "Yes carries on with its memories. No leaves it alone."
    ),
    "down": phrase("Your chat goes on without its memory for now. {cause}"),
    "slow": phrase("inner-life took too long to answer."),
    "unreachable": phrase("inner-life doesn't answer. To see why, run `inner-life doctor`."),
    "noPlugin": phrase(
        "SillyTavern has not loaded inner-life's server plugin. Restart it, with enableServerPlugins: true in its "
        "config.yaml."
    ),
}
