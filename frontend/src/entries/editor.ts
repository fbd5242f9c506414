import { Editor } from "../editor/Editor";
import { mount } from "../shared/mount";

mount(Editor);
