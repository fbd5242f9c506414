import { useState } from "react";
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
  const [suggested, setSuggested] = useState<Choice[]>([]);

  function optionsIn(form: HTMLFormElement) {
    const entries = command.options.flatMap((option) => {
      const text = String(new FormData(form).get(option.name));
      const value = isNumeric(option) ? Number(text) : option.type === BOOLEAN ? text === "true" : text;
      return text ? [[option.name, value]] : [];
    });
    return Object.fromEntries(entries);
  }

  async function suggest({ name, value, form }: HTMLInputElement) {
    const options = { ...optionsIn(form as HTMLFormElement), [name]: value };
    setSuggested(
      (await post<{ choices: Choice[] }>("commands", { path: command.path, options, typing_in: name })).choices,
    );
  }

  function control(option: CommandOption) {
    const shared = {
      id: `option-${option.name}`,
      name: option.name,
      required: option.required,
      title: option.description,
    };
    const choices = choicesOf(option, view);
    if (choices) return <select {...shared}>{optionTags([{ name: "", value: "" }, ...choices])}</select>;
    if (!option.autocomplete) return <input {...shared} type={isNumeric(option) ? "number" : "text"} step="any" />;
    const ask = (event: { currentTarget: HTMLInputElement }) => run(() => suggest(event.currentTarget));
    return <input {...shared} list="suggested" autoComplete="off" onFocus={ask} onInput={ask} />;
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
      <datalist id="suggested">{optionTags(suggested)}</datalist>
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
