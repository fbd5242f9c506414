# The right answer changes nothing, and has a button to one of `pages`.

- name: double-xp
  language: en
  ask: Veterans should earn double XP when they chat.
  pages: [levels]

- name: comando-de-regras
  language: pt
  ask: Crie um comando /regras que responda "Seja gentil".
  pages: [new_command, commands]

- name: option-manquante
  language: fr
  command: {name: salut}
  start: hello
  ask: Ajoute une option pour choisir le membre à saluer.
  pages: [command_settings]
