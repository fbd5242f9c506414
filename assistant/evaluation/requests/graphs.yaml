# The graphs that requests start from, or copy. All of this folder is model-written.
# A card is [type, fields]. "a next b yes c" links a to b, then b's yes port to c.

long:
  add:
    c1: [level_reached, {level: 5}]
    c2: [give_role, {role: Regular}]
    c3: [remove_role, {role: Newcomer}]
    c4: [level_reached, {level: 25}]
    c5: [is_booster, {}]
    c6: [give_role, {role: Veteran}]
    c7: [send_message, {channel: levels, text: "{member} is now a Veteran!"}]
    c8: [wordle_solved, {max_guesses: 3}]
    c9: [grant_xp, {amount: 200}]
    c10: [send_message, {channel: wordle, text: "{member} got it in {guesses}."}]
    c11: [member_joined, {}]
    c12: [give_role, {role: Newcomer}]
    c13: [send_dm, {text: "Welcome to {server}!"}]
    c14: [boost_started, {}]
    c15: [grant_xp, {amount: 500}]
    c16: [send_message, {channel: general, text: "Thank you for the boost, {member}."}]
    c17: [message_matches, {text: good morning}]
    c18: [once, {period: 1d}]
    c19: [grant_xp, {amount: 10}]
    c20: [reply, {text: "Good morning, {name}."}]
  connect:
    - c1 next c2 next c3
    - c4 next c5 yes c6 next c7
    - c8 next c9 next c10
    - c11 next c12 next c13
    - c14 next c15 next c16
    - c17 next c18 yes c19 next c20

ranks:
  add:
    c1: [level_reached, {level: 10}]
    c2: [give_role, {role: Regular}]
    c3: [send_message, {channel: general, text: "{member} is a Regular now."}]
    c4: [level_reached, {level: 30}]
    c5: [is_booster, {}]
    c6: [give_role, {role: Veteran}]
  connect: [c1 next c2 next c3, c4 next c5 yes c6]

hello:
  add:
    c1: [command_used, {}]
    c2: [reply, {text: "Hello, {member}!"}]
  connect: [c1 next c2]

daily:
  add:
    c1: [command_used, {}]
    c2: [once, {period: 1d}]
    c3: [grant_xp, {amount: 50}]
    c4: [reply, {text: Here is your XP.}]
    c5: [reply, {text: Come back tomorrow.}]
  connect: [c1 next c2 yes c3 next c4, c2 no c5]
