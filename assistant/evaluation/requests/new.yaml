# `right` is one right answer; any other that behaves the same is right too.
# A text that starts with "…" may be worded freely, as long as it holds the words after that mark.

- name: veteran-for-boosters
  language: en
  ask: Give the Veteran role at level 25, but only to boosters.
  right:
    add: {a: [level_reached, {level: 25}], b: [is_booster, {}], c: [give_role, {role: Veteran}]}
    connect: [a next b yes c]

- name: veteran-para-boosters
  language: pt
  ask: Dá o cargo Veteran no nível 25, mas só para quem impulsiona o servidor.
  right:
    add: {a: [level_reached, {level: 25}], b: [is_booster, {}], c: [give_role, {role: Veteran}]}
    connect: [a next b yes c]

- name: wordle-in-three
  language: en
  ask: When someone solves the Wordle in three guesses or fewer, give 200 XP and congratulate them in the general channel.
  right:
    add: {a: [wordle_solved, {max_guesses: 3}], b: [grant_xp, {amount: 200}], c: [send_message, {channel: general, text: …}]}
    connect: [a next b next c]

- name: wordle-moins-de-quatre
  language: fr
  ask: Quand quelqu'un réussit le Wordle en strictement moins de quatre essais, donne-lui le rôle Wordle Wizard pendant un jour.
  right:
    add: {a: [wordle_solved, {max_guesses: 3}], b: [give_role, {role: Wordle Wizard, duration: 1d}]}
    connect: [a next b]

- name: boas-vindas
  language: pt
  ask: Quando alguém entrar no servidor, dê o cargo Newcomer e mande uma DM de boas-vindas.
  right:
    add: {a: [member_joined, {}], b: [give_role, {role: Newcomer}], c: [send_dm, {text: …}]}
    connect: [a next b next c]

- name: every-tenth-level
  language: en
  ask: "Every 10th level, announce it in #levels. Mention the member and say which level it is."
  right:
    add: {a: [level_up, {every: 10}], b: [send_message, {channel: levels, text: "… {member} {level}"}]}
    connect: [a next b]

- name: changement-de-role
  language: fr
  ask: Au niveau 5, retire le rôle Newcomer et donne le rôle Regular.
  right:
    add: {a: [level_reached, {level: 5}], b: [remove_role, {role: Newcomer}], c: [give_role, {role: Regular}]}
    connect: [a next b next c]

- name: both-branches
  language: en
  ask: At level 10 boosters get 500 XP, and everyone else gets 100 XP.
  right:
    add: {a: [level_reached, {level: 10}], b: [is_booster, {}], c: [grant_xp, {amount: 500}], d: [grant_xp, {amount: 100}]}
    connect: [a next b yes c, b no d]

- name: exceto-moderadores
  language: pt
  ask: No nível 15, dê 300 XP a todos, menos a quem tem o cargo Moderator.
  right:
    add: {a: [level_reached, {level: 15}], b: [has_role, {role: Moderator}], c: [grant_xp, {amount: 300}]}
    connect: [a next b no c]

- name: merci-pour-le-boost
  language: fr
  ask: "Quand un membre commence à booster, remercie-le dans #general en le mentionnant. Une seule fois par membre, pour toujours."
  right:
    add: {a: [boost_started, {}], b: [once, {}], c: [send_message, {channel: general, text: "… {member}"}]}
    connect: [a next b yes c]

- name: after-a-week
  language: en
  ask: Seven days after someone joins, give them Regular.
  right:
    add: {a: [member_joined, {}], b: [wait, {duration: 7d}], c: [give_role, {role: Regular}]}
    connect: [a next b next c]

- name: sorte
  language: pt
  ask: A cada subida de nível, há 20% de chance de ganhar 50 XP.
  right:
    add: {a: [level_up, {}], b: [chance, {percent: 20}], c: [grant_xp, {amount: 50}]}
    connect: [a next b yes c]

- name: anciennete
  language: fr
  ask: Au niveau 20, donne le rôle Veteran à ceux qui sont sur le serveur depuis au moins 90 jours.
  right:
    add: {a: [level_reached, {level: 20}], b: [time_in_server, {at_least: 90d}], c: [give_role, {role: Veteran}]}
    connect: [a next b yes c]

- name: ping-pong
  language: en
  ask: 'If a message in #general is exactly "ping" and nothing more, reply "pong". Other channels get no reply.'
  right:
    add: {a: [message_matches, {text: ping, match: exact}], b: [in_channel, {channel: general}], c: [reply, {text: … pong}]}
    connect: [a next b yes c]

- name: level-table
  language: en
  ask: Give Newcomer at level 5, Regular at level 10 and Veteran at level 20. Members keep only the highest.
  right:
    add:
      a:
        - level_roles
        - keep_highest: true
          rewards: [{level: 5, role: Newcomer}, {level: 10, role: Regular}, {level: 20, role: Veteran}]
