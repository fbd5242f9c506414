import { mount } from "../shared/mount";
import { ValuesPage } from "../values/ValuesPage";

mount(ValuesPage);
