- name: raise-the-level
  language: en
  start: long
  ask: Make Veteran come at level 30 instead.
  right: {change: {c4: {level: 30}}}

- name: dobrar-xp-do-boost
  language: pt
  start: long
  ask: Dobre o XP que se ganha ao impulsionar o servidor.
  right: {change: {c15: {amount: 1000}}}

- name: autre-salon
  language: fr
  start: long
  ask: "L'annonce du Wordle doit aller dans #general."
  right: {change: {c10: {channel: general}}}

- name: drop-the-condition
  language: en
  start: long
  ask: Everyone should get Veteran at level 25, not just boosters.
  right: {remove: [c5], connect: [c4 next c6]}

- name: sem-dm
  language: pt
  start: long
  ask: Pare de mandar a DM de boas-vindas. O resto fica igual.
  right: {remove: [c13]}

- name: consolation
  language: fr
  start: long
  ask: Ceux qui atteignent le niveau 25 sans booster reçoivent 250 XP à la place du rôle.
  right:
    add: {a: [grant_xp, {amount: 250}]}
    connect: [c5 no a]

- name: insert-a-condition
  language: en
  start: long
  ask: The whole Wordle reward, XP and message, should only go to members who have Regular.
  right:
    add: {a: [has_role, {role: Regular}]}
    disconnect: [c8 next c9]
    connect: [c8 next a yes c9]

- name: bom-dia-semanal
  language: pt
  start: long
  ask: A recompensa do "good morning" deve valer uma vez por semana, e dar 40 XP.
  right: {change: {c18: {period: 7d}, c19: {amount: 40}}}

- name: plus-de-wordle
  language: fr
  start: long
  ask: Supprime tout ce qui concerne le Wordle.
  right: {remove: [c8, c9, c10]}

- name: one-more-action
  language: en
  start: long
  ask: When someone becomes a Regular, also DM them a few kind words.
  right:
    add: {a: [send_dm, {text: …}]}
    connect: [c3 next a]

- name: novo-nivel
  language: pt
  start: long
  ask: Acrescente uma recompensa de 1000 XP no nível 50.
  right:
    add: {a: [level_reached, {level: 50}], b: [grant_xp, {amount: 1000}]}
    connect: [a next b]

- name: message-differe
  language: fr
  start: long
  ask: Envoie le message privé de bienvenue une heure après l'arrivée. Le rôle Newcomer reste immédiat.
  right:
    add: {a: [wait, {duration: 1h}]}
    disconnect: [c12 next c13]
    connect: [c12 next a next c13]
