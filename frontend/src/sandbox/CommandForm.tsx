import { useRef, useState } from "react";
import { Button, ErrorNotice } from "../shared/controls";
import { useAction } from "../shared/useAction";
import type { Choice, Command, CommandOption, Named, View } from "./types";

export type Post = <T>(path: string, body: object) => Promise<T>;

// Discord's numbers for the types of option.
const [INTEGER, BOOLEAN, USER, CHANNEL, ROLE, NUMBER] = [4, 5, 6, 7, 8, 10];

function choicesOf(option: CommandOption, view: View): Choice[] | undefined {
  const truths = ["true", "false"].map((id) => ({ id, name: id }));
  const lists: Record<number, Named[]> = {
    [BOOLEAN]: truths,
    [USER]: view.people,
    [CHANNEL]: view.channels,
    [ROLE]: view.roles,
  };
  return option.choices?.length ? option.choices : lists[option.type]?.map(({ id, name }) => ({ name, value: id }));
}

const isNumeric = ({ type }: CommandOption) => type === INTEGER || type === NUMBER;

type Props = { command: Command; view: View; post: Post; onDone: () => void };

export function CommandForm({ command, view, post, onDone }: Props) {
  const { run, error } = useAction();
  const [suggested, setSuggested] = useState<{ input: HTMLInputElement; choices: Choice[] }>();
  // As in Discord, a picked suggestion shows its label and sends its value.
  const picked = useRef<Record<string, Choice>>({}).current;

  function optionsIn(form: HTMLFormElement) {
    const entries = command.options.flatMap((option): [string, unknown][] => {
      const text = String(new FormData(form).get(option.name));
      if (picked[option.name]?.name === text) return [[option.name, picked[option.name]?.value]];
      const value = isNumeric(option) ? Number(text) : option.type === BOOLEAN ? text === "true" : text;
      return text ? [[option.name, value]] : [];
    });
    return Object.fromEntries(entries);
  }

  async function suggest(input: HTMLInputElement) {
    const { name, value, form } = input;
    const options = { ...optionsIn(form as HTMLFormElement), [name]: value };
    const { choices } = await post<{ choices: Choice[] }>("commands", { path: command.path, options, typing_in: name });
    if (input.value === value) setSuggested({ input, choices });
  }

  function pick(input: HTMLInputElement, choice: Choice) {
    picked[input.name] = choice;
    input.value = choice.name;
    input.focus();
    setSuggested(undefined);
  }

  function control(option: CommandOption) {
    const shared = {
      id: `option-${option.name}`,
      name: option.name,
      required: option.required,
      title: option.description,
      placeholder: option.description,
    };
    const choices = choicesOf(option, view);
    if (choices) return <select {...shared}>{optionTags([{ name: "", value: "" }, ...choices])}</select>;
    if (!option.autocomplete) return <input {...shared} type={isNumeric(option) ? "number" : "text"} step="any" />;
    const ask = (event: { currentTarget: HTMLInputElement }) => run(() => suggest(event.currentTarget));
    return <input {...shared} autoComplete="off" onClick={ask} onInput={ask} />;
  }

  return (
    <form
      className="command-form stack tight"
      onSubmit={(event) => {
        event.preventDefault();
        const options = optionsIn(event.currentTarget);
        run(() => post("commands", { path: command.path, options }).then(onDone));
      }}
    >
      <p>
        <strong>/{command.path}</strong> <span className="muted">{command.description}</span>
      </p>
      <div className="row">
        {command.options.map((option) => (
          <div key={option.name} className="field">
            <label htmlFor={`option-${option.name}`}>{option.name}</label>
            {control(option)}
          </div>
        ))}
      </div>
      <div className="offered">
        {suggested?.choices.map((choice) => (
          <button key={choice.value} type="button" onClick={() => pick(suggested.input, choice)}>
            {choice.name}
          </button>
        ))}
      </div>
      <ErrorNotice error={error} />
      <div className="row">
        <Button type="submit" className="primary">
          {gettext("Run")}
        </Button>
        <Button onClick={onDone}>{gettext("Cancel")}</Button>
      </div>
    </form>
  );
}

const optionTags = (choices: Choice[]) =>
  choices.map(({ name, value }) => (
    <option key={value} value={value}>
      {name}
    </option>
  ));
