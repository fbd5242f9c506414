import { CommandForm, type FormProps } from "../custom-commands/CommandForm";
import { CommandList, type ListProps } from "../custom-commands/CommandList";
import { mount } from "../shared/mount";
import "../custom-commands/commands.css";

mount((props: FormProps | ListProps) => ("command" in props ? <CommandForm {...props} /> : <CommandList {...props} />));
