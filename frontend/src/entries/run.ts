import { RunPage } from "../runs/RunPage";
import { mount } from "../shared/mount";

mount(RunPage);
