# These have no `right`: the right answer changes nothing and asks the person a question.

- name: which-role
  language: en
  ask: Give people a role when they have been active enough.

- name: cargo-inexistente
  language: pt
  ask: Dê o cargo Astronauta no nível 12.

- name: salon-inexistant
  language: fr
  ask: "Annonce chaque montée de niveau dans #cuisine."

- name: which-message
  language: en
  start: long
  ask: Move that message to the other channel.

- name: qual-valor
  language: pt
  start: long
  ask: Mude aquele número para o valor que combinamos.

- name: quel-niveau
  language: fr
  start: long
  ask: Change le niveau.
