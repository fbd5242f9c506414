# `earlier` is asked first, and applied. `right` is the graph at the end.

- name: second-thoughts
  language: en
  earlier: [Give Regular at level 10.]
  ask: Make that 15, and also give them 30 XP.
  right:
    add: {a: [level_reached, {level: 15}], b: [give_role, {role: Regular}], c: [grant_xp, {amount: 30}]}
    connect: [a next b next c]

- name: coffre
  language: fr
  command: {name: coffre}
  start: hello
  earlier: ["Garde la réponse, et donne aussi de l'XP au hasard : 10 XP trois fois sur quatre, sinon 50 XP."]
  ask: Le gros lot devrait être de 80.
  right:
    add: {a: [random_pick, {weights: [3, 1]}], b: [grant_xp, {amount: 10}], c: [grant_xp, {amount: 80}]}
    connect: [c2 next a 1 b, a 2 c]
  events:
    - {uses: {}, times: 20}

- name: promover
  language: pt
  command:
    name: promover
    options:
      - {name: pessoa, description: Quem recebe, type: user, required: true}
      - {name: cargo, description: Qual cargo, type: role, required: true}
  start: hello
  earlier: [Dê também o cargo escolhido à pessoa escolhida. Só vale Regular.]
  ask: Permita Veteran também.
  right:
    add: {a: [give_role, {role: "{cargo}", allowed_roles: [Regular, Veteran], who: pessoa}]}
    connect: [c2 next a]
  events:
    - {uses: {pessoa: Sam, cargo: Regular}, any_words: true}
    - {uses: {pessoa: Robin, cargo: Veteran}, any_words: true}
    - {uses: {pessoa: Sam, cargo: Moderator}, any_words: true}
