# These are judged by their `events`, one after another, from noon UTC on a Tuesday.

- name: count-thanks
  language: en
  ask: 'Count how many times each member writes "thanks", and reply with their own count so far.'
  right:
    add:
      a: [message_matches, {text: thanks}]
      b: [set_value, {value: member.thanks, to: "{member.thanks} + 1"}]
      c: [reply, {text: "… {member.thanks}"}]
    connect: [a next b next c]
  events:
    - {writes: thanks}
    - {writes: hello}
    - {writes: thanks, later: 3d}
    - {writes: thanks, by: Sam}
    - {writes: thanks}

- name: loja
  language: pt
  command:
    name: loja
    options: [{name: produto, description: O que comprar, required: true, choices: [Cargo, XP]}]
  values: {member.moedas: number}
  start: hello
  ask: >-
    Troque a saudação por uma loja. Cargo custa 300 moedas e dá Veteran. XP custa 40 moedas e dá 60 XP. Quem compra
    recebe a resposta "Comprado". Quem não tem moedas suficientes recebe só a resposta "Sem saldo".
  right:
    remove: [c2]
    add:
      a: [switch, {value: "{produto}", cases: [Cargo, XP]}]
      b: [if, {formula: "{member.moedas} >= 300"}]
      c: [set_value, {value: member.moedas, to: "{member.moedas} - 300"}]
      d: [give_role, {role: Veteran}]
      e: [if, {formula: "{member.moedas} >= 40"}]
      f: [set_value, {value: member.moedas, to: "{member.moedas} - 40"}]
      g: [grant_xp, {amount: 60}]
      h: [reply, {text: … comprado}]
      i: [reply, {text: … sem saldo}]
    connect: [c1 next a Cargo b yes c next d next h, b no i, a XP e yes f next g next h, e no i]
  events:
    - {uses: {produto: XP}}
    - {uses: {produto: Cargo}, having: {Alex: {member.moedas: 299}}}
    - {uses: {produto: Cargo}, having: {Alex: {member.moedas: 300}}}
    - {uses: {produto: XP}, having: {Alex: {member.moedas: 39}, Sam: {member.moedas: 80}}}
    - {uses: {produto: XP}, by: Sam}
    - {uses: {produto: XP}, by: Sam}
    - {uses: {produto: XP}, by: Sam}

- name: jours-de-suite
  language: fr
  command: {name: present}
  start: hello
  ask: >-
    Remplace le bonjour. Réponds avec le nombre de jours de suite où le membre a utilisé la commande. Un jour manqué
    fait repartir à 1. La deuxième fois le même jour, réponds seulement « Déjà fait ».
  right:
    remove: [c2]
    add:
      a: [if, {formula: "{member.dernier} = {today}"}]
      b: [reply, {text: … déjà fait}]
      c: [set_value, {value: member.suite, to: "if({member.dernier} = {today} - 1d, {member.suite} + 1, 1)"}]
      d: [set_value, {value: member.dernier, to: "{today}"}]
      e: [reply, {text: "… {member.suite}"}]
    connect: [c1 next a yes b, a no c next d next e]
  events:
    - {uses: {}}
    - {uses: {}, later: 2h}
    - {uses: {}, later: 25h}
    - {uses: {}, by: Sam}
    - {uses: {}, later: 25h}
    - {uses: {}, later: 3d}

- name: weekly-winner
  language: en
  values: {member.points: number}
  timezone: Europe/Paris
  ask: Every Monday at 9:00, give 500 XP to the member with the most points. Then reset everyone's points.
  right:
    add:
      a: [schedule, {cron: 0 9 * * 1}]
      b: [for_each, {among: top, value: member.points, count: 1, name: winner}]
      c: [grant_xp, {amount: 500, who: winner}]
      d: [clear_value, {value: member.points, everyone: true}]
    connect: [a next b each c, b next d]
  events:
    - {later: 5d, having: {Alex: {member.points: 4, xp: 9000}, Sam: {member.points: 12}, Robin: {member.points: 7}}}
    - {later: 1d}
    - {later: 7d, having: {Robin: {member.points: 2}}}
    - {later: 7d}

- name: fine-a-member
  language: en
  command:
    name: fine
    options:
      - {name: culprit, description: Who pays, type: user, required: true}
      - {name: offences, description: How many, type: integer, required: true, min_value: 1, max_value: 10}
  start: hello
  ask: Also take 20 XP from the culprit for each of their offences. Keep the reply.
  right:
    add: {a: [take_xp, {amount: "{offences} * 20", who: culprit}]}
    connect: [c2 next a]
  events:
    - {uses: {culprit: Sam, offences: 1}, having: {Alex: {xp: 500}, Sam: {xp: 500}, Robin: {xp: 500}}}
    - {uses: {culprit: Robin, offences: 3}, by: Sam}

- name: fila-de-espera
  language: pt
  command:
    name: fila
    options: [{name: acao, description: O que fazer, required: true, choices: [entrar, sair, chamar]}]
  start: hello
  ask: >-
    Troque a saudação por uma fila. "entrar" põe o membro no fim, "sair" tira o membro, e os dois respondem "Feito".
    "chamar" tira o primeiro da fila e o menciona na resposta, ou responde "Vazia" se não há ninguém.
  right:
    remove: [c2]
    add:
      a: [switch, {value: "{acao}", cases: [entrar, sair, chamar]}]
      b: [add_to_list, {value: server.fila, item: "{member}"}]
      c: [remove_from_list, {value: server.fila, item: "{member}"}]
      d: [take_from_list, {value: server.fila, name: primeiro}]
      e: [reply, {text: … feito}]
      f: [reply, {text: "… {primeiro}"}]
      g: [reply, {text: … vazia}]
    connect: [c1 next a entrar b next e, a sair c next e, a chamar d yes f, d no g]
  events:
    - {uses: {acao: entrar}, by: Sam}
    - {uses: {acao: entrar}, by: Robin}
    - {uses: {acao: entrar}}
    - {uses: {acao: sair}, by: Robin}
    - {uses: {acao: chamar}, by: Robin}
    - {uses: {acao: chamar}, by: Robin}
    - {uses: {acao: chamar}, by: Robin}
