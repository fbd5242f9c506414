- name: point-at-the-rules
  language: en
  command: {name: hello}
  start: hello
  ask: 'Change the reply to "Please read the rules."'
  right: {change: {c2: {text: … please read the rules}}}

- name: cargo-por-comando
  language: pt
  command: {name: entrar}
  start: hello
  ask: Este comando também deve dar o cargo Regular. Mantenha a resposta como está.
  right:
    add: {a: [give_role, {role: Regular}]}
    connect: [c2 next a]

- name: pile-ou-face
  language: fr
  command: {name: piece}
  start: hello
  ask: "À la place du bonjour, tire à pile ou face : une fois sur deux, réponds « Pile », sinon « Face »."
  right:
    remove: [c2]
    add: {a: [chance, {percent: 50}], b: [reply, {text: … pile}], c: [reply, {text: … face}]}
    connect: [c1 next a yes b, a no c]
  or:
    remove: [c2]
    add: {a: [chance, {percent: 50}], b: [reply, {text: … pile}], c: [reply, {text: … face}]}
    connect: [c1 next a yes c, a no b]

- name: daily-xp
  language: en
  command: {name: daily}
  start: hello
  ask: 'Replace the greeting. Once a day per member, give 100 XP and reply "Claimed". Otherwise reply "Too soon".'
  right:
    remove: [c2]
    add:
      a: [once, {period: 1d}]
      b: [grant_xp, {amount: 100}]
      c: [reply, {text: … claimed}]
      d: [reply, {text: … too soon}]
    connect: [c1 next a yes b next c, a no d]

- name: abraco
  language: pt
  command: {name: abraco, options: [{name: amigo, description: Quem recebe o abraço, type: user, required: true}]}
  start: hello
  ask: Troque a resposta por uma frase dizendo que o membro abraça o amigo escolhido, mencionando os dois.
  right: {change: {c2: {text: "… {member} {amigo}"}}}

- name: nombre-secret
  language: fr
  command: {name: deviner, options: [{name: nombre, description: Ta proposition, type: integer, required: true}]}
  start: hello
  ask: Remplace le bonjour. Si le nombre vaut 7, réponds « Gagné », sinon « Perdu ».
  right:
    remove: [c2]
    add: {a: [compare, {value: nombre, test: "=", to: "7"}], b: [reply, {text: … gagné}], c: [reply, {text: … perdu}]}
    connect: [c1 next a yes b, a no c]

- name: toggle-a-role
  language: en
  command: {name: wizard}
  start: hello
  ask: 'Instead of greeting, toggle Wordle Wizard: take it from those who have it and reply "Removed", give it to the others and reply "Added".'
  right:
    remove: [c2]
    add:
      a: [has_role, {role: Wordle Wizard}]
      b: [remove_role, {role: Wordle Wizard}]
      c: [reply, {text: … removed}]
      d: [give_role, {role: Wordle Wizard}]
      e: [reply, {text: … added}]
    connect: [c1 next a yes b next c, a no d next e]

- name: bonus-diario
  language: pt
  command: {name: daily}
  start: daily
  ask: Aumente o prêmio para 75 XP.
  right: {change: {c3: {amount: 75}}}
