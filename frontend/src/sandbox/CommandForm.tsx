import { useEffect, useRef, useState } from "react";
import { Button, ErrorNotice } from "../shared/controls";
import { useAction } from "../shared/useAction";
import { choicesOf, isNumeric, optionValues, type Texts } from "./typedCommand";
import type { Choice, Command, CommandOption, View } from "./types";

export type Post = <T>(path: string, body: object) => Promise<T>;

type Props = { command: Command; texts: Texts; view: View; post: Post; onDone: () => void };

export function CommandForm({ command, texts, view, post, onDone }: Props) {
  const { run, error, pending } = useAction();
  const suggesting = useAction();
  const [suggested, setSuggested] = useState<{ input: HTMLInputElement; choices: Choice[] }>();
  // As in Discord, a picked suggestion shows its label and sends its value.
  const picked = useRef<Record<string, Choice>>({}).current;
  const list = useRef<HTMLDivElement>(null);

  // On a phone they are below the other options.
  useEffect(() => {
    if (suggested?.choices.length) list.current?.scrollIntoView({ block: "nearest" });
  }, [suggested]);

  function optionsIn(form: HTMLFormElement) {
    const textOf = (name: string) => {
      const text = String(new FormData(form).get(name));
      return picked[name]?.name === text ? String(picked[name]?.value) : text;
    };
    return optionValues(command, Object.fromEntries(command.options.map(({ name }) => [name, textOf(name)])));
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
      defaultValue: texts[option.name],
      required: option.required,
      title: option.description,
      placeholder: option.description,
    };
    const choices = choicesOf(option, view);
    if (choices) return <select {...shared}>{optionTags([{ name: "", value: "" }, ...choices])}</select>;
    if (!option.autocomplete) return <input {...shared} type={isNumeric(option) ? "number" : "text"} step="any" />;
    const ask = (event: { currentTarget: HTMLInputElement }) => suggesting.run(() => suggest(event.currentTarget));
    return <input {...shared} autoComplete="off" onClick={ask} onInput={ask} />;
  }

  return (
    <form
      className="command-form stack tight"
      onSubmit={(event) => {
        event.preventDefault();
        const form = event.currentTarget;
        run(() => post("commands", { path: command.path, options: optionsIn(form) }).then(onDone));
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
      <div className="offered" ref={list}>
        {suggested?.choices.map((choice) => (
          <button key={choice.value} type="button" onClick={() => pick(suggested.input, choice)}>
            {choice.name}
          </button>
        ))}
      </div>
      <ErrorNotice error={error || suggesting.error} />
      <div className="row">
        <Button type="submit" className="primary" disabled={pending}>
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
