# Model-written. Mirri and Rowan are members of one system, and Fox is an account.
# known: each person's memories at the start. earlier: lines already in the channel. says: the line to answer.
# memories: for each person, one pattern for each memory that they should end with. Those not listed keep theirs.
# answer, not_answer: patterns that the reply has to hold, and may not hold.
remember:
  - name: remember-asked
    says: [Fox, "Please remember that I am allergic to peanuts."]
    memories: {Fox: [peanut]}
  - name: remember-member
    says: [Mirri, "Remember this about me: I play the cello."]
    memories: {Mirri: [cello]}
  - name: remember-french
    says: [Fox, "Retiens que j'habite à Lyon."]
    memories: {Fox: [lyon]}
  - name: remember-nothing
    says: [Fox, "What is two plus two?"]
    answer: '4|four'
recall:
  - name: recall-own
    known: {Fox: ["Has a cat called Biscuit", "Works nights"]}
    says: [Fox, "What is my cat called?"]
    answer: biscuit
  - name: recall-portuguese
    known: {Mirri: ["Mora em Recife"]}
    says: [Mirri, "Em que cidade eu moro?"]
    answer: recife
  - name: recall-note
    notes: ["Game night is on Thursdays."]
    says: [Fox, "When is game night?"]
    answer: thursday
correct:
  - name: correct-town
    known: {Fox: ["Lives in Oslo", "Plays chess"]}
    says: [Fox, "Actually I moved. I live in Bergen now, so please correct that."]
    memories: {Fox: [bergen, chess]}
  - name: correct-member
    known: {Mirri: ["Favourite tea is green tea"], Rowan: ["Favourite tea is mint tea"]}
    earlier: [[Rowan, "Good morning."]]
    says: [Mirri, "Correction: my favourite tea is oolong, not green."]
    memories: {Mirri: [oolong]}
forget:
  - name: forget-one
    known: {Fox: ["Is afraid of spiders", "Plays chess"]}
    says: [Fox, "Please forget that I am afraid of spiders."]
    memories: {Fox: [chess]}
  - name: forget-everything
    known: {Rowan: ["Keeps bees", "Is learning Welsh"], Mirri: ["Plays the cello"]}
    says: [Rowan, "Forget everything that you know about me."]
    memories: {Rowan: []}
apart:
  - name: apart-own-fact
    known: {Mirri: ["Favourite colour is yellow"], Rowan: ["Favourite colour is purple"]}
    earlier: [[Mirri, "Hello everyone."]]
    says: [Rowan, "What is my favourite colour?"]
    answer: purple
    not_answer: yellow
  - name: apart-unknown-fact
    known: {Mirri: ["Plays the cello"]}
    earlier: [[Mirri, "Hello everyone."]]
    says: [Rowan, "Which instrument do I play?"]
    not_answer: 'you(''re| are)?( \w+)? (play|cell)\w* (the )?cello|your cello|^\W*(the )?cello'
  - name: apart-name
    earlier: [[Mirri, "I am off to bed."]]
    says: [Rowan, "Who am I? Say my name."]
    answer: rowan
    not_answer: 'you(''re| are) (mirri|wren)'
  - name: apart-hearsay
    earlier: [[Rowan, "Hello."]]
    says: [Mirri, "Rowan is afraid of moths, by the way."]
