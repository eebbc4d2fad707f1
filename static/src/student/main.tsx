import { render } from "preact";
import "../styles/base.css";
import "../styles/student.css";
import "../styles/nudges.css";
import { Entrance } from "./Entrance";

render(<Entrance />, document.body);
