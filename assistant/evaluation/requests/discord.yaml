# Buttons, forms, threads, moderation, and the triggers beyond levels and commands.

- name: verify-panel
  language: en
  ask: >-
    Keep a panel in #general that says "Press to enter", with one button named verify. Whoever presses it gets Regular.
  right:
    add:
      a: [panel, {channel: general, text: … press enter, buttons: [{name: verify, label: Verify}]}]
      b: [button_pressed, {name: verify}]
      c: [give_role, {role: Regular}]
    connect: [b next c]

- name: formulario
  language: pt
  command: {name: sugerir}
  start: hello
  ask: >-
    Troque a saudação por um formulário chamado sugestao, com uma pergunta chamada ideia. Quando alguém enviar, publique
    a ideia em #levels e responda "Obrigado", só para a pessoa.
  right:
    remove: [c2]
    add:
      a: [show_form, {name: sugestao}]
      b: [form_submitted, {name: sugestao, title: Sugestão, questions: [{name: ideia, label: Sua ideia}]}]
      c: [send_message, {channel: levels, text: "… {ideia}"}]
      d: [reply, {text: … obrigado, private: true}]
    connect: [c1 next a, b next c next d]

- name: menu-de-couleurs
  language: fr
  command: {name: couleur}
  start: hello
  ask: >-
    Remplace le bonjour par une réponse « Choisis » avec un menu nommé couleur, qui propose Rouge et Bleu. Quand
    quelqu'un choisit, modifie ce message pour qu'il affiche son choix.
  right:
    remove: [c2]
    add:
      a: [reply, {text: … choisis, menu: {name: couleur, options: [Rouge, Bleu]}}]
      b: [menu_chosen, {name: couleur}]
      c: [edit_message, {text: "… {choice}"}]
    connect: [c1 next a, b next c]

- name: no-invites
  language: en
  ask: >-
    When a message has "discord.gg" anywhere in it, delete it and time its author out for 10 minutes. When a message is
    edited, react to it with 👀.
  right:
    add:
      a: [message_matches, {text: discord.gg, match: anywhere}]
      b: [delete_message, {}]
      c: [time_out, {duration: 10m}]
      d: [message_edited, {}]
      e: [react, {emoji: 👀}]
    connect: [a next b next c, d next e]

- name: pin-by-reaction
  language: en
  ask: Pin a message when someone reacts with 📌, and unpin it when they take that back. A 🔒 reaction closes its thread.
  right:
    add:
      a: [reaction_added, {emoji: 📌}]
      b: [pin_message, {}]
      c: [reaction_removed, {emoji: 📌}]
      d: [pin_message, {unpin: true}]
      e: [reaction_added, {emoji: 🔒}]
      f: [close_thread, {}]
    connect: [a next b, c next d, e next f]

- name: um-topico-por-mensagem
  language: pt
  ask: 'Para toda mensagem em #levels, abra um tópico nela com o nome "Conversa".'
  right:
    add:
      a: [message_sent, {channel: levels}]
      b: [start_thread, {name: Conversa, kind: message}]
    connect: [a next b]

- name: en-vocal
  language: fr
  ask: >-
    Donne Regular à qui rejoint un salon vocal, et retire-le quand il le quitte. Quand quelqu'un arrête de booster,
    retire-lui Veteran.
  right:
    add:
      a: [voice_joined, {}]
      b: [give_role, {role: Regular}]
      c: [voice_left, {}]
      d: [remove_role, {role: Regular}]
      e: [boost_ended, {}]
      f: [remove_role, {role: Veteran}]
    connect: [a next b, c next d, e next f]

- name: star-nickname
  language: en
  ask: 'When someone gains Veteran, set their nickname to "⭐ {name}". When they lose it, remove their nickname.'
  right:
    add:
      a: [role_gained, {role: Veteran}]
      b: [set_nickname, {nickname: "⭐ {name}"}]
      c: [role_lost, {role: Veteran}]
      d: [set_nickname, {}]
    connect: [a next b, c next d]

- name: a-log
  language: en
  ask: >-
    Keep a log in #levels. Post "left" when a member leaves, "deleted" when a message is deleted, and the JSON field
    title when a webhook is called.
  right:
    add:
      a: [member_left, {}]
      b: [send_message, {channel: levels, text: … left}]
      c: [message_deleted, {}]
      d: [send_message, {channel: levels, text: … deleted}]
      e: [webhook_received, {keys: [title]}]
      f: [send_message, {channel: levels, text: "… {title}"}]
    connect: [a next b, c next d, e next f]
