import { SandboxChat } from "../sandbox/SandboxChat";
import { mount } from "../shared/mount";

mount(SandboxChat);
