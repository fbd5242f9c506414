import { Levels } from "../levels/Levels";
import { mount } from "../shared/mount";

mount(Levels);
