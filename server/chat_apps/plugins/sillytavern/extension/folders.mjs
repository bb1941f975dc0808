// Finds or makes the folder in which inner-life keeps a card's character.
import { allCharacters } from './settings.mjs'
import { askPlugin, confirm, context, isChinese, say } from './tavern.mjs'

// Returns the folder's name.
export async function folderFor(card) {
  const { names } = await askPlugin('folders')
  const own = allCharacters()[card.avatar]?.folder
  if (names.includes(own)) return own

  const name = card.avatar.replace(/\.png$/i, '').replace(/^[.\s]+|[.\s]+$/g, '') || 'character'
  const others = Object.entries(allCharacters()).filter(([avatar]) => avatar !== card.avatar)
  const taken = others.map(([, character]) => character.folder)
  // It may be from a card that was deleted, a backup or another app. Or it may be someone else with the same name.
  for (const folder of names.filter(each => isNamed(name, each) && !taken.includes(each))) {
    if (await confirm(say('askReuse', { name: card.name, folder }))) return folder
  }

  const made = await askPlugin('make', {
    avatar: card.avatar,
    name,
    taken,
    user: context().name1,
    language: isChinese() ? 'zh' : undefined, // Otherwise the card's own language is taken.
    timezone: Intl.DateTimeFormat().resolvedOptions().timeZone,
  })
  return made.folder
}

const isNamed = (name, folder) => folder === name || folder.replace(/ \(\d+\)$/, '') === name
