import { GraphList } from "../graphs/GraphList";
import { mount } from "../shared/mount";

mount(GraphList);
