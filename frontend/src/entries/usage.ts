import { mount } from "../shared/mount";
import { UsagePage } from "../usage/UsagePage";

mount(UsagePage);
