# `elsewhere` is the graph on the team's other server, Harbour. The right answer starts from it.

- name: same-but-in-levels
  language: en
  elsewhere: ranks
  ask: "The same graph as on my other server, but announcing in #levels."
  right: {change: {c3: {channel: levels}}}

- name: copiar-tudo
  language: pt
  elsewhere: long
  ask: Copie para cá as recompensas do servidor Harbour, sem mudar nada.
  right: {}

- name: seulement-une-partie
  language: fr
  elsewhere: ranks
  ask: Reprends de Harbour uniquement la récompense du niveau 30.
  right: {remove: [c1, c2, c3]}

- name: copy-a-command
  language: en
  command: {name: daily}
  elsewhere: daily
  ask: Build this command like /daily on Harbour, but with 80 XP.
  right: {change: {c3: {amount: 80}}}
